package datasets

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"io"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/internal/levelfile"
	"github.com/puzzlemill/puzzlemill/datasets/internal/records"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
	"github.com/puzzlemill/puzzlemill/puzzle/slide"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

// LevelOptions say what a file of levels does not. A zero field of a Spec is left to the file; any other must agree
// with it.
type LevelOptions struct {
	Puzzle string // "slide", "water", or the name of the puzzle that Parse reads
	Slide  slide.Spec
	Water  water.Spec

	// Tubes are listed from the bottom up unless TopFirst is set. BottomFirst insists on that, whatever the pars suggest.
	TopFirst, BottomFirst bool

	FileOptions
	Empty   int    // so many empty tubes are added to each level that does not count its own
	NoEmpty bool   // a level has no tubes but those that it lists, even if they are all full
	Padding string // the mark of an empty place, besides the usual ones; "none" if 0 is a colour
	Select  string // a jq expression that turns each document of JSON or YAML, or each row of a table, into levels

	// Parse reads the notation of a puzzle of one's own, and returns the level with its Board and Rules settled. The
	// rules are empty unless the file gives them. Where a file has a goal beside the board, the text is "board=goal".
	Parse func(board string, rules row.JSON) (row.Level, error)

	// Solve, if set, returns a level with its status and bounds. The first levels that have a par are then solved, and
	// if their pars fit another pour rule, tube order or goal, the reading ends with [ErrMisread].
	Solve func(level row.Level) row.Level
}

// ErrMisread is in the error of a file that shows that the levels given so far are not as it means them.
var ErrMisread = levelfile.ErrMisread

func (o LevelOptions) reader() (*levelfile.Reader, error) {
	r := &levelfile.Reader{Options: records.Options(o.FileOptions), Select: o.Select, CheckArrays: checkWrittenArrays, Solve: o.Solve}
	switch {
	case o.TopFirst && o.BottomFirst:
		return nil, inputerr.Inputf("--top-first and --bottom-first contradict each other; pass one")
	case o.Parse != nil:
		r.Dialect = levelfile.Custom(o.Puzzle, o.Parse)
	case o.Puzzle == "slide":
		r.Dialect = levelfile.Slide(o.Slide)
	case o.Puzzle == "water":
		r.Dialect = levelfile.Water(levelfile.WaterFlags{
			Spec: o.Water, TopFirst: o.TopFirst, BottomFirst: o.BottomFirst, Empty: max(0, o.Empty), NoEmpty: o.NoEmpty, Padding: o.Padding,
		})
	default:
		return nil, inputerr.Inputf("the puzzle must be slide or water, not %q", o.Puzzle)
	}
	return r, nil
}

// ReadLevels streams the levels of a user's file, in any format that the manual lists. The name is for
// messages, and one that ends in .yaml or .yml says that the file is YAML.
//
// A level has its Name, Line, Par and Puzzle, its Board in the notation, and the Rules under which to parse that. One
// that cannot be read has the Status invalid, a Reason, and its text as its Board. An error ends the sequence.
func ReadLevels(r io.Reader, name string, options LevelOptions) iter.Seq2[row.Level, error] {
	reader, err := options.reader()
	if err != nil {
		return func(yield func(row.Level, error) bool) { yield(row.Level{}, err) }
	}
	return reader.Read(context.Background(), []levelfile.Source{{Name: name, Open: func() (io.ReadCloser, error) { return io.NopCloser(r), nil }}})
}

// LevelFiles are a user's files of levels, read as one pack.
type LevelFiles struct {
	Paths   []string // of files and folders; messages call "-" standard input
	Options LevelOptions
	Open    func(path string) (io.ReadCloser, error) // nil for os.Open

	source plan.Source
}

// All streams the levels as [ReadLevels] does, file by file in natural order, with 2 before 10. Unless the paths are
// one file, a level without a name is named by its file, a file that cannot be read is one invalid level, and the
// Reason of an invalid level starts with its file and line. Each call reads the files again.
func (f *LevelFiles) All(ctx context.Context) iter.Seq2[row.Level, error] {
	return func(yield func(row.Level, error) bool) {
		reader, err := f.Options.reader()
		var sources []levelfile.Source
		if err == nil {
			sources, err = reader.List(f.Paths)
		}
		if err == nil && len(sources) == 0 {
			err = inputerr.Inputf("no file of levels is named")
		}
		if err != nil {
			yield(row.Level{}, err)
			return
		}
		sum := sha256.New()
		for i, source := range sources {
			sources[i].Open = func() (io.ReadCloser, error) { return f.open(source, sum) }
			if source.Name == "-" {
				sources[i].Name = "standard input"
			}
		}
		for level, err := range reader.Read(ctx, sources) {
			if !yield(level, err) || err != nil {
				return
			}
		}
		f.describe(reader, sources, sum)
	}
}

// open returns a file whose bytes go into a sum, after its label in a pack.
func (f *LevelFiles) open(source levelfile.Source, sum hash.Hash) (io.ReadCloser, error) {
	open := f.Open
	if open == nil {
		open = func(path string) (io.ReadCloser, error) { return os.Open(path) }
	}
	file, err := open(source.Name)
	if err != nil {
		return nil, err
	}
	if source.Label != "" {
		_, _ = fmt.Fprintf(sum, "\x00%s\x00", source.Label) // a hash takes any write
	}
	return struct {
		io.Reader
		io.Closer
	}{io.TeeReader(file, sum), file}, nil
}

func (f *LevelFiles) describe(reader *levelfile.Reader, sources []levelfile.Source, sum hash.Hash) {
	name, read := sources[0].Name, phrase.Count(reader.Count, "level")
	if sources[0].Label != "" {
		read += " from " + phrase.Count(len(sources), "file")
		if name, _ = filepath.Abs(f.Paths[0]); len(f.Paths) > 1 { // named by the folder of the first
			name = filepath.Dir(name)
		}
	}
	f.source = plan.Source{
		File: filepath.Base(name), SHA256: hex.EncodeToString(sum.Sum(nil)), TopFirst: f.Options.TopFirst,
		Flags: f.Options.flags(), Read: reader.Notes.Summary(read), Par: phrase.Choice(reader.ParNames),
	}
}

// Source describes the files and says what was read from them. It is zero until All has run to its end.
func (f *LevelFiles) Source() plan.Source { return f.source }

// flags returns the options that change what is read, other than TopFirst, as they would be typed.
func (o LevelOptions) flags() string {
	flags := records.Options(o.FileOptions).Flags()
	if o.Empty > 0 || o.NoEmpty {
		flags += fmt.Sprintf(" --empty %d", o.Empty)
	}
	if o.Padding != "" {
		flags += fmt.Sprintf(" --padding %q", o.Padding)
	}
	if o.Select != "" {
		flags += fmt.Sprintf(" --select %q", o.Select)
	}
	return strings.TrimSpace(flags)
}
