//go:build ignore

package main

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"

	"entgo.io/contrib/entoas"
	"entgo.io/contrib/entproto"
	"entgo.io/ent/entc"
	"entgo.io/ent/entc/gen"
	"github.com/jhump/protoreflect/desc/protoparse"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/pluginpb"
)

const (
	schemaDir = "./generated/ent/schema"
	protoDir  = "generated/ent/proto"
	protoFile = "entpb/entpb.proto"
)

func main() {
	openAPI, err := entoas.NewExtension()
	check(err)
	protobuf, err := entproto.NewExtension(entproto.SkipGenFile())
	check(err)
	// protoc-gen-entgrpc takes the folder above the schema for the client's.
	check(os.CopyFS(schemaDir, os.DirFS("schema")))
	check(entc.Generate(schemaDir, &gen.Config{}, entc.Extensions(openAPI, protobuf)))

	files, err := protoparse.Parser{ImportPaths: []string{protoDir}}.ParseFiles(protoFile)
	check(err)
	file := files[0].AsFileDescriptorProto()
	runPlugin("protoc-gen-go", "paths=source_relative", file)
	runPlugin("protoc-gen-go-grpc", "paths=source_relative", file)
	runPlugin("protoc-gen-entgrpc", "paths=source_relative,schema_path="+schemaDir, file)
}

// runPlugin does what protoc would, so that the tests need not install it.
func runPlugin(name, parameter string, file *descriptorpb.FileDescriptorProto) {
	imported := protodesc.ToFileDescriptorProto(emptypb.File_google_protobuf_empty_proto)
	request, err := proto.Marshal(&pluginpb.CodeGeneratorRequest{
		FileToGenerate: []string{protoFile},
		Parameter:      &parameter,
		ProtoFile:      []*descriptorpb.FileDescriptorProto{imported, file},
	})
	check(err)
	plugin := exec.Command("go", "tool", name)
	plugin.Stdin, plugin.Stderr = bytes.NewReader(request), os.Stderr
	output, err := plugin.Output()
	check(err)

	var response pluginpb.CodeGeneratorResponse
	check(proto.Unmarshal(output, &response))
	if response.Error != nil {
		check(fmt.Errorf("%s: %s", name, response.GetError()))
	}
	for _, generated := range response.File {
		check(os.WriteFile(filepath.Join(protoDir, generated.GetName()), []byte(generated.GetContent()), 0o644))
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
