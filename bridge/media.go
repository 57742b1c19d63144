package bridge

import (
	"net/http"
	"slices"
	"strings"
)

const formType = "application/x-www-form-urlencoded"

// mediaTypeOf drops a content type's parameters, however malformed they are.
func mediaTypeOf(contentType string) string {
	mediaType, _, _ := strings.Cut(contentType, ";")
	return strings.ToLower(strings.TrimSpace(mediaType))
}

func isCompressed(header http.Header) bool {
	encoding := header.Get("Content-Encoding")
	return encoding != "" && !strings.EqualFold(encoding, "identity")
}

var jsonTypes = []string{
	"application/json", "text/json",
	"application/x-ndjson", "application/ndjson", "application/jsonl", "application/json-seq",
}

func isJSON(mediaType string) bool {
	// These two put their JSON in binary frames, and may stream in both directions.
	if strings.HasPrefix(mediaType, "application/grpc") || strings.HasPrefix(mediaType, "application/connect+") {
		return false
	}
	return slices.Contains(jsonTypes, mediaType) || strings.HasSuffix(mediaType, "+json")
}

var otherTextTypes = []string{
	"application/xml", "application/javascript", "application/yaml", "application/x-yaml",
	"application/toml", "application/csv", formType,
}

func isText(mediaType string) bool {
	return strings.HasPrefix(mediaType, "text/") || strings.HasSuffix(mediaType, "+xml") ||
		isJSON(mediaType) || slices.Contains(otherTextTypes, mediaType)
}
