package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/datasets/store"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
)

// A pagedFile is a JSON file that the user names, a pack or a model, with a page beside it.
type pagedFile struct {
	noun       string
	title      string // of the page
	path, page string
}

// newPagedFile makes sure that neither file would replace an input, or anything else that must be kept.
func newPagedFile(ctx context.Context, kind datasets.FileKind, title, path string, inputs []string) (pagedFile, error) {
	noun := strings.TrimPrefix(string(kind), "a ")
	f := pagedFile{noun, title, path, strings.TrimSuffix(path, filepath.Ext(path)) + ".html"}
	isFolder, err := store.IsFolder(ctx, path)
	if err != nil {
		return f, err
	}
	if isFolder || path == "" || path == "-" || os.IsPathSeparator(path[len(path)-1]) {
		return f, inputerr.Inputf("-o must name the %s's file, such as %[1]s.json, not %q", noun, path)
	}
	if strings.EqualFold(f.page, path) {
		return f, inputerr.Inputf("the %s is JSON, and %s is where its page would go; give -o a name such as %[1]s.json", noun, path)
	}
	if err := datasets.CheckOutput(ctx, path, kind, inputs...); err != nil {
		return f, err
	}
	return f, datasets.CheckOutput(ctx, f.page, datasets.OtherFile, inputs...)
}

// writePaged writes the page first, so that a script that finds the file can rely on the page too. It returns the
// page's name, unless that is another's file.
func (a *app) writePaged(ctx context.Context, f pagedFile, write, writePage func(io.Writer) error) (page row.Opt[string], err error) {
	if err := store.MakeParent(f.path); err != nil {
		return page, fmt.Errorf("cannot write %s: %w", f.path, err)
	}
	if f.mayReplacePage(ctx) {
		if err := store.WriteFile(ctx, f.page, writePage); err != nil {
			return page, err
		}
		page = row.Some(f.page)
	} else {
		a.progress.Warnf("%s is not a %s's page, so it stays as it is and the %s has no page. To get one, give -o another name.",
			f.page, strings.ToLower(f.title), f.noun)
	}
	return page, store.WriteFile(ctx, f.path, write)
}

// mayReplacePage reports whether the page's path is free, or holds such a page, of any release.
func (f pagedFile) mayReplacePage(ctx context.Context) bool {
	file, err := store.OpenFile(ctx, f.page)
	if err != nil {
		return errors.Is(err, fs.ErrNotExist)
	}
	defer func() { _ = file.Close() }()
	page, _ := io.ReadAll(io.LimitReader(file, 1<<16))
	head, _, _ := bytes.Cut(page, []byte("<body"))
	return bytes.Contains(head, []byte("<title>"+f.title+" · puzzlemill</title>"))
}
