package levelfile

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/internal/records"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
)

// notLevels matches the names of the files that a pack passes over.
var notLevels = regexp.MustCompile(`(?i)^\.|^~\$|^_SUCCESS$|^_(common_)?metadata$|\.meta$|^(readme|licen[cs]e)([._ -]|$)|^(thumbs\.db|desktop\.ini)$`)

// List returns the files at some paths, in natural order, and without their Open. A folder stands for all the files
// under it. Unless the paths are one file, the result is a pack, in which each has a Label.
func (r *Reader) List(paths []string) (sources []Source, err error) {
	for _, root := range paths {
		info, err := os.Stat(root)
		switch {
		case err == nil && info.IsDir():
			if isRun(root) {
				root = filepath.Join(root, "levels")
			}
			files, err := r.listFolder(root)
			if err != nil {
				return nil, inputerr.At(root, 0, err)
			}
			sources = append(sources, files...)
		case len(paths) == 1:
			return []Source{{Name: root}}, nil
		case err != nil || !r.passesOver(filepath.Base(root)): // opening it will say what is wrong
			sources = append(sources, Source{Name: root, Label: withoutEnding(filepath.Base(root))})
		}
	}
	slices.SortStableFunc(sources, func(a, b Source) int { return records.Naturally(withoutEnding(a.Name), withoutEnding(b.Name)) })
	labels := map[string]int{}
	for _, source := range sources {
		labels[source.Label]++
	}
	for i, source := range sources {
		if labels[source.Label] > 1 { // as in easy/1.json and hard/1.json
			folder := strings.TrimSuffix(filepath.ToSlash(withoutEnding(source.Name)), source.Label)
			sources[i].Label = path.Join(path.Base(folder), source.Label)
		}
	}
	return sources, nil
}

func (r *Reader) listFolder(root string) (sources []Source, err error) {
	err = fs.WalkDir(os.DirFS(root), ".", func(inside string, entry fs.DirEntry, err error) error {
		if err != nil || inside == "." {
			return err
		}
		name := filepath.Join(root, inside)
		info, statErr := os.Stat(name) // through a link
		switch passed := r.passesOver(entry.Name()); {
		case entry.IsDir() && (passed || isRun(name)): // such as the audit of this folder
			return fs.SkipDir
		case passed || entry.IsDir():
		case statErr == nil && !info.Mode().IsRegular():
			r.Notes.LeaveOut(inside)
		default:
			sources = append(sources, Source{Name: name, Label: withoutEnding(inside)})
		}
		return nil
	})
	if errors.Is(err, fs.ErrPermission) || err == nil && len(sources) == 0 {
		err = inputerr.Inputf("%w", cmp.Or(err, errors.New("the folder holds no files of levels")))
	}
	return sources, err
}

// passesOver reports whether a pack leaves out the file or folder of this name, and notes one that --ignore names.
func (r *Reader) passesOver(name string) bool {
	if r.Options.Ignores(name) {
		r.Notes.LeaveOut(name)
		return true
	}
	return notLevels.MatchString(name)
}

func isRun(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, "plan.json"))
	return err == nil
}

func withoutEnding(name string) string {
	name = strings.TrimSuffix(name, ".gz")
	return cmp.Or(strings.TrimSuffix(name, filepath.Ext(name)), name)
}
