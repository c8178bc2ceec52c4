package server

import (
	"cmp"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"
)

// completeDocument adds to the OpenAPI document what the handlers' types do not tell.
func (s *Server) completeDocument(document *huma.OpenAPI) {
	for route, item := range document.Paths {
		describeSides(item.Get.Parameters)
		if name := path.Base(route); name == "export" || name == "repair" {
			item.Get.Responses["200"] = fileResponse(name)
		}
		if s.loopback && slices.Contains(uploadPaths, route) {
			item.Post = withUpload(*item.Get)
		}
	}
	document.AddOperation(&huma.Operation{
		OperationID: "get_healthz", Method: http.MethodGet, Path: "/healthz", Summary: "Tell that the server is up, however busy it is", Security: []map[string][]string{},
		Responses: map[string]*huma.Response{"200": {Description: "OK", Content: map[string]*huma.MediaType{"application/json": {Schema: &huma.Schema{
			Type: huma.TypeObject, Properties: map[string]*huma.Schema{"ok": {Type: huma.TypeBoolean}, "state": {Type: huma.TypeString}},
		}}}}},
	})
}

// describeSides words the one-sided forms of a parameter.
func describeSides(parameters []*huma.Param) {
	for _, parameter := range parameters {
		if side, shared, found := strings.Cut(parameter.Name, "_"); found && (side == "source" || side == "target") {
			parameter.Description = cmp.Or(parameter.Description, "Replaces "+shared+" for the "+side)
		}
	}
}

var binary = &huma.Schema{Type: huma.TypeString, Format: "binary"}

func fileResponse(route string) *huma.Response {
	response := &huma.Response{Description: "The file, as an attachment", Content: map[string]*huma.MediaType{}}
	for format := range maps.Keys(attachmentTypes) {
		if (format == "sql") == (route == "repair") {
			response.Content[attachmentTypes[format]] = &huma.MediaType{Schema: binary}
		}
	}
	if route == "export" {
		response.Headers = map[string]*huma.Param{escapedHeader: {Description: "How many values got an apostrophe, so as not to be formulas", Schema: &huma.Schema{Type: huma.TypeInteger}}}
	}
	return response
}

func withUpload(operation huma.Operation) *huma.Operation {
	files := &huma.Schema{Type: huma.TypeObject, Properties: map[string]*huma.Schema{}}
	for _, parameter := range operation.Parameters {
		if slices.Contains(uploadParts, parameter.Name) {
			files.Properties[parameter.Name] = binary
		}
	}
	operation.Method, operation.OperationID = http.MethodPost, "post"+strings.TrimPrefix(operation.OperationID, "get")
	operation.Summary += ", with files that are sent"
	operation.RequestBody = &huma.RequestBody{
		Description: "Each part is the file that the parameter of its name stands for. The server removes the files once it has answered",
		Content:     map[string]*huma.MediaType{"multipart/form-data": {Schema: files}},
	}
	return &operation
}
