package levelfile

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/internal/inputerr"
)

// notLevels matches the names in a folder that are passed over.
var notLevels = regexp.MustCompile(`(?i)^\.|\.meta$|^(readme|licen[cs]e)(\.|$)|^(thumbs\.db|desktop\.ini)$`)

// List returns the files at some paths, in natural order, and without their Open. A folder stands for all the files
// under it. Unless the paths are one file, the result is a pack, in which each has a Label.
func (r *Reader) List(paths []string) (sources []Source, err error) {
	pack := len(paths) > 1
	for _, root := range paths {
		if info, err := os.Stat(root); err != nil || !info.IsDir() { // opening it will say what is wrong
			sources = append(sources, Source{Name: root, Label: filepath.Base(root)})
			continue
		}
		before := len(sources)
		err := fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
			if err != nil || path == "." {
				return err
			}
			name := filepath.Join(root, path)
			info, statErr := os.Stat(name) // through a link
			switch passed := notLevels.MatchString(entry.Name()) || r.Options.Ignores(entry.Name()); {
			case entry.IsDir() && (passed || isRun(name)): // such as the audit of this folder
				return fs.SkipDir
			case passed || entry.IsDir():
			case statErr == nil && !info.Mode().IsRegular():
				r.Notes.LeaveOut(path)
			default:
				sources = append(sources, Source{Name: name, Label: path})
			}
			return nil
		})
		if errors.Is(err, fs.ErrPermission) || err == nil && len(sources) == before {
			err = inputerr.Inputf("%w", cmp.Or(err, errors.New("the folder holds no files of levels")))
		}
		if err != nil {
			return nil, inputerr.At(root, 0, err)
		}
		pack = true
	}
	slices.SortStableFunc(sources, func(a, b Source) int { return naturally(withoutEnding(a.Name), withoutEnding(b.Name)) })
	for i := range sources {
		if sources[i].Label = withoutEnding(sources[i].Label); !pack {
			sources[i].Label = ""
		}
	}
	return sources, nil
}

func isRun(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, "plan.json"))
	return err == nil
}

func withoutEnding(name string) string {
	return cmp.Or(strings.TrimSuffix(name, filepath.Ext(name)), name)
}

// naturally orders names as people do, with 2 before 10 and without regard to case.
func naturally(a, b string) int {
	padded := func(name string) string {
		return digits.ReplaceAllStringFunc(strings.ToLower(name), func(number string) string { return strings.Repeat("0", max(0, 20-len(number))) + number })
	}
	return cmp.Or(strings.Compare(padded(a), padded(b)), strings.Compare(a, b))
}
