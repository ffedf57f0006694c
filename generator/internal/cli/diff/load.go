package diff

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/facetgen/facet/generator/internal/loader"
	"github.com/facetgen/facet/generator/internal/pipeline/config"
	"github.com/facetgen/facet/generator/internal/pipeline/output"
)

// IsFolder reports whether a side of the comparison needs no Git.
func IsFolder(side string) bool {
	info, err := os.Stat(side)
	return err == nil && info.IsDir() || config.IsBuiltin(side)
}

// Load reads one side: a folder, "builtin:NAME", "REVISION:FOLDER", or a revision
// alone, which means folder as it was then. The error may be a diag.List.
func Load(ctx context.Context, side, folder string) (Schema, error) {
	if IsFolder(side) {
		return load(side, nil)
	}
	revision, named, hasFolder := strings.Cut(side, ":")
	mayBeNew := !hasFolder || config.SamePath(named, folder) // another folder is more likely a slip
	if hasFolder {
		folder = named
	}
	tree, err := git(ctx, nil, nil, "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{tree}")
	if err != nil && isBeforeFirstCommit(ctx, revision) {
		return Schema{}, AbsentError{fmt.Errorf("%s comes before the first commit", revision)}
	}
	if err != nil || revision == "" {
		return Schema{}, errors.Join(fmt.Errorf("%s is neither a folder nor a Git revision", side), gitNotInstalled(err))
	}
	if folder == "" || config.IsBuiltin(folder) {
		return Schema{}, fmt.Errorf("say which folder of revision %s holds the schema, as in %s:schema", revision, revision)
	}
	temp, err := os.MkdirTemp("", "facet-diff-")
	if err != nil {
		return Schema{}, err
	}
	defer os.RemoveAll(temp)
	location, err := checkOut(ctx, tree, folder, temp)
	if err != nil {
		return Schema{}, err
	}
	if !IsFolder(location) {
		err := fmt.Errorf("revision %s has no schema in %s", revision, folder)
		if mayBeNew {
			err = AbsentError{err}
		}
		return Schema{}, err
	}
	return load(location, strings.NewReplacer(filepath.Join(temp, "tree")+string(filepath.Separator), revision+":"))
}

// AbsentError says that a schema did not exist yet at a revision.
type AbsentError struct{ error }

var firstParent = regexp.MustCompile(`[~^]1?$`)

// isBeforeFirstCommit is for a revision that Git does not know. It is true of HEAD before any
// commit, of the first commit's parent, and of the zeros that hosts report as that parent.
func isBeforeFirstCommit(ctx context.Context, revision string) bool {
	// In a shallow clone, the parent may only be missing.
	if shallow, err := git(ctx, nil, nil, "rev-parse", "--is-shallow-repository"); err != nil || shallow != "false" {
		return false
	}
	if child := firstParent.ReplaceAllString(revision, ""); child != revision {
		_, err := git(ctx, nil, nil, "rev-parse", "--verify", "--quiet", "--end-of-options", child+"^{commit}")
		return err == nil
	}
	if revision == "HEAD" {
		return true
	}
	commits, err := git(ctx, nil, nil, "rev-list", "--count", "--max-count=2", "HEAD")
	return len(revision) >= 40 && strings.Trim(revision, "0") == "" && err == nil && commits == "1"
}

// gitNotInstalled keeps the one failure of Git that says more than "no such revision".
func gitNotInstalled(err error) error {
	if errors.Is(err, exec.ErrNotFound) {
		return err
	}
	return nil
}

// load fails for a schema without resources, so an empty baseline never reads as "no changes".
func load(location string, rename *strings.Replacer) (Schema, error) {
	provider, resources, diags := loader.LoadAll(location)
	for i := range diags {
		if d := &diags[i]; rename != nil {
			d.File, d.Message = rename.Replace(d.File), rename.Replace(d.Message)
		}
	}
	return Schema{provider, resources}, diags.Err()
}

// checkOut writes all of a tree's files that a schema could be made of, since it
// may extend another folder. It returns where folder is among them.
func checkOut(ctx context.Context, tree, folder, temp string) (string, error) {
	top, err := git(ctx, nil, nil, "rev-parse", "--show-toplevel")
	if err != nil {
		return "", err
	}
	inside, err := relativeTo(top, folder)
	if err != nil {
		return "", err
	}
	// An index of its own leaves the user's index and work tree alone.
	env := []string{"GIT_INDEX_FILE=" + filepath.Join(temp, "index")}
	if _, err := git(ctx, env, nil, "-C", top, "read-tree", tree); err != nil {
		return "", err
	}
	listing, err := git(ctx, env, nil, "-C", top, "ls-files", "--stage", "-z")
	if err != nil {
		return "", err
	}
	var wanted []byte
	for line := range strings.SplitSeq(listing, "\x00") {
		_, file, _ := strings.Cut(line, "\t")
		isLink := strings.HasPrefix(line, "120000 ")
		if isLink || path.Base(file) == output.ManifestName || slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(path.Ext(file))) {
			wanted = append(append(wanted, file...), 0)
		}
	}
	root := filepath.Join(temp, "tree")
	_, err = git(ctx, env, wanted, "-C", top, "checkout-index", "--prefix="+filepath.ToSlash(root)+"/", "-z", "--stdin")
	return filepath.Join(root, inside), err
}

// relativeTo returns the path of folder, which need not exist today, from the repository's top.
func relativeTo(top, folder string) (string, error) {
	path, err := output.Resolve(folder)
	if err != nil {
		return "", err
	}
	inside, err := filepath.Rel(top, path)
	if err != nil || !filepath.IsLocal(inside) {
		return "", fmt.Errorf("%s is outside the Git repository %s", folder, top)
	}
	return inside, nil
}

func git(ctx context.Context, env []string, stdin []byte, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", args...)
	var stderr bytes.Buffer
	cmd.Env, cmd.Stdin, cmd.Stderr = append(os.Environ(), env...), bytes.NewReader(stdin), &stderr
	stdout, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %w: %s", strings.Join(args, " "), err, bytes.TrimSpace(stderr.Bytes()))
	}
	return strings.TrimSuffix(string(stdout), "\n"), nil
}
