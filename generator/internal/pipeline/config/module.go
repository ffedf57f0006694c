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

// goMod is the go.mod that is nearest to a folder.
type goMod struct {
	file string
	data []byte
	// below is the way from the module's top to the folder, with slashes.
	below string
}

// nearestGoMod returns nil outside any module. The folder need not exist.
func nearestGoMod(folder string) (*goMod, error) {
	dir, err := filepath.Abs(folder)
	if err != nil {
		return nil, err
	}
	for below := ""; ; dir, below = filepath.Dir(dir), path.Join(filepath.Base(dir), below) {
		file := filepath.Join(dir, "go.mod")
		data, err := os.ReadFile(file)
		switch {
		case err == nil:
			return &goMod{file, bytes.TrimPrefix(data, []byte("\ufeff")), below}, nil
		case errors.Is(err, fs.ErrPermission):
			return nil, err
		case filepath.Dir(dir) == dir:
			return nil, nil
		}
	}
}

// ImportPathOf returns the Go import path of a folder, which need not exist,
// from the nearest go.mod. It returns "" outside any module.
func ImportPathOf(folder string) (string, error) {
	mod, err := nearestGoMod(folder)
	if mod == nil {
		return "", err
	}
	modulePath := modfile.ModulePath(mod.data)
	if modulePath == "" {
		return "", fmt.Errorf("%s has no module line; mend it, or pass --import-path", mod.file)
	}
	return path.Join(modulePath, mod.below), nil
}

// HasTool reports whether the go.mod nearest to the working folder lists a package as a tool.
func HasTool(pkg string) bool {
	mod, _ := nearestGoMod(".") // one that cannot be read lists none
	if mod == nil {
		return false
	}
	parsed, err := modfile.Parse(mod.file, mod.data, nil)
	return err == nil && slices.ContainsFunc(parsed.Tool, func(tool *modfile.Tool) bool { return tool.Path == pkg })
}
