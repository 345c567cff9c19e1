// Release builds an archive of both programs for each system, and a file of their checksums. From the repository's root:
//
//	go run ./internal/tools/release -version v1.0.0
package main

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/atomicfile"
)

const versionVariable = "github.com/puzzlemill/puzzlemill/datasets/plan.release"

func main() {
	version := flag.String("version", "", "the release, such as v1.0.0")
	out := flag.String("o", "dist", "the folder for the archives")
	systems := flag.String("systems", "linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64,windows/arm64", "what to build for")
	flag.Parse()
	log.SetFlags(0)
	if *version == "" {
		log.Fatal("give the release with -version, such as -version v1.0.0")
	}
	if err := release(*version, *out, strings.Split(*systems, ",")); err != nil {
		log.Fatal(err)
	}
}

func release(version, out string, systems []string) error {
	if err := os.MkdirAll(out, 0o777); err != nil {
		return err
	}
	var sums []byte
	for _, system := range systems {
		goos, goarch, _ := strings.Cut(system, "/")
		name, sum, err := build(version, goos, goarch, out)
		if err != nil {
			return fmt.Errorf("%s: %w", system, err)
		}
		fmt.Println(filepath.Join(out, name))
		sums = fmt.Appendf(sums, "%x  %s\n", sum, name)
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), sums, 0o666)
}

// build writes one archive, which holds a single folder of the archive's own name.
func build(version, goos, goarch, out string) (name string, sum []byte, err error) {
	stage, err := os.MkdirTemp("", "puzzlemill-release")
	if err != nil {
		return "", nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(stage)) }()
	name = fmt.Sprintf("puzzlemill-%s-%s-%s", version, goos, goarch)
	top := filepath.Join(stage, name)
	compile := exec.Command("go", "build", "-trimpath", "-ldflags", "-s -w -X "+versionVariable+"="+version, "-o", top+string(filepath.Separator), "./cmd/...")
	compile.Env, compile.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+goos, "GOARCH="+goarch), os.Stderr
	if err := compile.Run(); err != nil {
		return "", nil, err
	}
	if err := addManual(top); err != nil {
		return "", nil, err
	}
	pack, ending := packTar, ".tar.gz"
	if goos == "windows" {
		pack, ending = packZip, ".zip"
	}
	hash := sha256.New()
	err = atomicfile.Write(filepath.Join(out, name+ending), func(w io.Writer) error { return pack(io.MultiWriter(w, hash), os.DirFS(stage)) })
	return name + ending, hash.Sum(nil), err
}

func addManual(top string) error {
	for _, file := range []string{"CHANGELOG.md", "LICENSE", "README.md"} {
		text, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(top, file), text, 0o644); err != nil {
			return err
		}
	}
	return errors.Join(os.CopyFS(filepath.Join(top, "docs"), os.DirFS("docs")), os.CopyFS(filepath.Join(top, "examples"), os.DirFS("examples")))
}

func packTar(w io.Writer, files fs.FS) error {
	compressed := gzip.NewWriter(w)
	archive := tar.NewWriter(compressed)
	return errors.Join(archive.AddFS(files), archive.Close(), compressed.Close())
}

func packZip(w io.Writer, files fs.FS) error {
	archive := zip.NewWriter(w)
	return errors.Join(archive.AddFS(files), archive.Close())
}
