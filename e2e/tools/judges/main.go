// Command judges writes the C# or Java SDK that Pulumi's own generator makes of
// a package schema. Tests compare the names in Facet's docs with those in it.
//
// It is a module of its own because these generators build only against an
// older Pulumi than Facet's.
//
//	judges csharp|java SCHEMA.json DIR
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"

	dotnet "github.com/pulumi/pulumi-dotnet/pulumi-language-dotnet/v3/codegen"
	"github.com/pulumi/pulumi-java/pkg/codegen/java"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "judges:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) != 3 {
		return errors.New("usage: judges csharp|java SCHEMA.json DIR")
	}
	data, err := os.ReadFile(args[1])
	if err != nil {
		return err
	}
	var spec schema.PackageSpec
	if err := json.Unmarshal(data, &spec); err != nil {
		return fmt.Errorf("%s: %w", args[1], err)
	}
	files, err := generate(args[0], spec)
	if err != nil {
		return err
	}
	for name, data := range files {
		path := filepath.Join(args[2], name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, data, 0o644); err != nil {
			return err
		}
	}
	return nil
}

func generate(language string, spec schema.PackageSpec) (map[string][]byte, error) {
	// The C# generator downloads the package's logo.
	logo := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer logo.Close()
	spec.LogoURL = logo.URL

	pkg, err := schema.ImportSpec(spec, nil, schema.ValidationOptions{})
	if err != nil {
		return nil, err
	}
	switch language {
	case "csharp":
		return dotnet.GeneratePackage("judges", pkg, nil, nil)
	case "java":
		return java.GeneratePackage("judges", pkg, nil, nil, false, false)
	default:
		return nil, fmt.Errorf("unknown language %q", language)
	}
}
