package store

import (
	"context"
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/atomicfile"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
)

const scheme = "s3://"

var (
	// anyScheme matches gs:// and s3:/ too, so that they are refused and do not become the name of a local folder.
	anyScheme  = regexp.MustCompile(`^(?i:[a-z][a-z0-9+.-]+://|s3:[/\\])`)
	bucketName = regexp.MustCompile(`^[\w.-]+$`)
)

func isURL(location string) bool { return anyScheme.MatchString(location) }

// parseURL returns the bucket of a location, and its key without a slash at either end. Its errors do not quote the
// location, for some tools take keys in one.
func parseURL(location string) (bucket, key string, err error) {
	if !strings.EqualFold(anyScheme.FindString(location), scheme) {
		return "", "", inputerr.Inputf("puzzlemill cannot use a path that starts with %s; give a local path, or s3://BUCKET/PREFIX", anyScheme.FindString(location))
	}
	bucket, key, _ = strings.Cut(location[len(scheme):], "/")
	if !bucketName.MatchString(bucket) {
		return "", "", inputerr.Inputf("s3:// must be followed by a bucket's name alone, as in s3://levels/runs/1; the server goes in AWS_ENDPOINT_URL, and the keys in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY")
	}
	return bucket, path.Clean("/" + key)[1:], nil
}

// Join returns the location of a file within a folder.
func Join(dir, name string) string {
	if isURL(dir) {
		return strings.TrimRight(dir, "/") + "/" + name
	}
	return filepath.Join(dir, filepath.FromSlash(name))
}

// Abs returns a folder's location in the one form that means the same from any working directory.
func Abs(location string) (string, error) {
	if !isURL(location) {
		return filepath.Abs(location)
	}
	bucket, key, err := parseURL(location)
	return scheme + path.Join(bucket, key), err
}

// Same reports whether two locations are one file or folder.
func Same(a, b string) bool {
	if isURL(a) && isURL(b) {
		a, errA := Abs(a)
		b, errB := Abs(b)
		return errA == nil && errB == nil && a == b
	}
	infoA, _ := os.Stat(a)
	infoB, _ := os.Stat(b)
	return os.SameFile(infoA, infoB)
}

// IsFolder reports whether a location is a folder. In a bucket that is the root, or a prefix with an object right under it.
func IsFolder(ctx context.Context, location string) (bool, error) {
	if !isURL(location) {
		info, err := os.Stat(location)
		return err == nil && info.IsDir(), nil
	}
	s, err := newRemote(ctx, location)
	if err != nil {
		return false, err
	}
	names, err := s.List(".")
	return len(names) > 0 || s.prefix == "" && err == nil, err
}

// IsFile reports whether a location is known to be a file, for a message that says so.
func IsFile(ctx context.Context, location string) bool {
	if !isURL(location) {
		info, err := os.Stat(location)
		return err == nil && !info.IsDir()
	}
	s, err := newRemote(ctx, location)
	return err == nil && s.bucket.HasContent(ctx, s.prefix)
}

// Split returns the folder that a file is in, and the file's name there. It follows a link to the file.
func Split(file string) (dir, name string, err error) {
	if !isURL(file) {
		if target, err := filepath.EvalSymlinks(file); err == nil {
			file = target
		}
		if filepath.Base(file) == "." || filepath.Base(file) == ".." {
			file, err = filepath.Abs(file)
		}
		return filepath.Dir(file), filepath.Base(file), err
	}
	bucket, key, err := parseURL(file)
	if err != nil {
		return "", "", err
	}
	if key == "" || strings.HasSuffix(file, "/") {
		return "", "", inputerr.Inputf("%s is a folder; name a file", file)
	}
	return scheme + path.Join(bucket, path.Dir(key)), path.Base(key), nil
}

// Parent is Split, but returns the folder as a store.
func Parent(ctx context.Context, file string) (s Store, name string, err error) {
	dir, name, err := Split(file)
	if err != nil {
		return nil, "", err
	}
	s, err = At(ctx, dir)
	return s, name, err
}

// OpenFile opens a file that a user has named.
func OpenFile(ctx context.Context, file string) (io.ReadCloser, error) {
	if !isURL(file) {
		return os.Open(file)
	}
	s, name, err := Parent(ctx, file)
	if err != nil {
		return nil, err
	}
	return s.Open(name)
}

// WriteFile makes a whole file that a user has named. A pipe or a device is written to instead, never replaced.
func WriteFile(ctx context.Context, file string, write func(io.Writer) error) error {
	if !isURL(file) {
		return atomicfile.Write(file, write)
	}
	s, name, err := Parent(ctx, file)
	if err != nil {
		return err
	}
	return Write(s, name, write)
}

// MakeParent makes the folder that a file is to be written in, where folders have to be made.
func MakeParent(file string) error {
	if isURL(file) {
		return nil
	}
	return local(filepath.Dir(file)).makeFolder(".")
}
