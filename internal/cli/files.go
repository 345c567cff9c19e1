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

// open returns a user's file, or standard input for "-", with the name by which messages call it.
func (a *app) open(path string) (file io.ReadCloser, name string, err error) {
	if path == "-" {
		return io.NopCloser(a.stdin), "standard input", nil
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil, "", inputerr.Inputf("%s is a folder; name a file", path)
	}
	if file, err = store.OpenFile(context.Background(), path); errors.Is(err, fs.ErrNotExist) {
		if isPrefix, _ := store.IsFolder(context.Background(), path); isPrefix {
			return nil, "", inputerr.Inputf("%s is a folder; name a file", path)
		}
		return nil, "", &inputerr.Input{File: path, Text: "there is no such file", Err: err}
	} else if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, "", inputerr.Inputf("cannot open %s: %w", path, pathErr.Err)
	}
	return file, path, err
}

// openRecords opens a file of deals or telemetry, or a folder of Parquet files, and returns its name for messages.
func (a *app) openRecords(path string) (file io.ReadCloser, name string, err error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		file, err = datasets.OpenParts(path)
		return file, path, err
	}
	return a.open(path)
}

// readFile opens a user's file, or standard input for "-", and returns what read makes of it.
func readFile[T any](a *app, path string, read func(file io.Reader, name string) (T, error)) (result T, err error) {
	file, name, err := a.open(path)
	if err != nil {
		return result, err
	}
	defer func() { _ = file.Close() }()
	return read(file, name)
}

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
// page's name, or null if some other file has that name and so no page was written.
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

// mayReplacePage reports whether the page's path is free, or holds a page of the same kind that any release wrote.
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
