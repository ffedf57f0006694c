package config

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"golang.org/x/mod/modfile"
)

// ImportPathOf returns the Go import path of a folder, which need not exist,
// from the nearest go.mod. It returns "" outside any module.
func ImportPathOf(folder string) (string, error) {
	dir, err := filepath.Abs(folder)
	if err != nil {
		return "", err
	}
	for below := ""; ; dir, below = filepath.Dir(dir), path.Join(filepath.Base(dir), below) {
		file := filepath.Join(dir, "go.mod")
		data, err := os.ReadFile(file)
		data = bytes.TrimPrefix(data, []byte("\ufeff"))
		switch {
		case err == nil && modfile.ModulePath(data) == "":
			return "", fmt.Errorf("%s has no module line; mend it, or pass --import-path", file)
		case err == nil:
			return path.Join(modfile.ModulePath(data), below), nil
		case errors.Is(err, fs.ErrPermission):
			return "", err
		case filepath.Dir(dir) == dir:
			return "", nil
		}
	}
}

// HasTool reports whether the go.mod nearest to the working folder lists a package as a tool.
func HasTool(pkg string) bool {
	for dir, _ := os.Getwd(); ; dir = filepath.Dir(dir) {
		if data, err := os.ReadFile(filepath.Join(dir, "go.mod")); err == nil {
			file, err := modfile.Parse("go.mod", data, nil)
			return err == nil && slices.ContainsFunc(file.Tool, func(tool *modfile.Tool) bool { return tool.Path == pkg })
		}
		if filepath.Dir(dir) == dir {
			return false
		}
	}
}
