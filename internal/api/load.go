package main

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

var notPublic = regexp.MustCompile(`/(internal|examples)(/|$)`)

// moduleFeatures returns the sorted features of the public packages of the module in dir.
func moduleFeatures(dir string) ([]string, error) {
	paths, err := publicPackages(dir)
	if err != nil {
		return nil, err
	}
	loaded, err := packages.Load(&packages.Config{Dir: dir, Mode: packages.NeedTypes | packages.NeedModule}, paths...)
	if err != nil {
		return nil, err
	}
	if packages.PrintErrors(loaded) > 0 {
		return nil, errors.New("the public packages do not compile")
	}
	var features []string
	for _, pkg := range loaded {
		features = append(features, packageFeatures(pkg.Module.Path, pkg.Types)...)
	}
	slices.Sort(features)
	return features, nil
}

// publicPackages only lists them, so that the others need not be compiled.
func publicPackages(dir string) ([]string, error) {
	const mode = packages.NeedName | packages.NeedModule
	all, err := packages.Load(&packages.Config{Dir: dir, Mode: mode}, "./...")
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, pkg := range all {
		if pkg.Name != "main" && !notPublic.MatchString(strings.TrimPrefix(pkg.PkgPath, pkg.Module.Path)) {
			paths = append(paths, pkg.PkgPath)
		}
	}
	return paths, nil
}
