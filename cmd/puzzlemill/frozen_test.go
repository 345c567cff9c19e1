package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/parquet/file"

	"github.com/puzzlemill/puzzlemill/internal/testutil/testfiles"
)

func TestTableSchemasAreFrozen(t *testing.T) {
	dir, puzzlemill := withStored(t, "format1")
	puzzlemill("run recipe.toml -o fresh")
	var facts []string
	for _, path := range append(testfiles.Glob(dir, "fresh/*.parquet"), testfiles.Glob(dir, "fresh/*/*.parquet")...) {
		table, err := file.OpenParquetFile(path, false)
		if err != nil {
			t.Fatal(err)
		}
		name := strings.TrimSuffix(strings.Split(filepath.ToSlash(path[len(dir):]), "/")[2], ".parquet")
		for i, column := range table.MetaData().Schema.Columns() {
			facts = append(facts, fmt.Sprintf("%s %02d %s: %s %s, %d optional levels",
				name, i, column.Path(), column.PhysicalType(), column.ConvertedType(), column.MaxDefinitionLevel()))
		}
		if err := table.Close(); err != nil {
			t.Fatal(err)
		}
	}
	testfiles.Frozen(t, "columns.txt", facts)
}

var fieldName = regexp.MustCompile(`^[a-z][a-z0-9_]*$`)

// fields lists the paths to a JSON value's fields, but for those whose names are data, such as an order of cards or an id.
func fields(path string, value any) (paths []string) {
	switch v := value.(type) {
	case []any:
		for _, item := range v {
			paths = append(paths, fields(path+"[]", item)...)
		}
	case map[string]any:
		for name, item := range v {
			if fieldName.MatchString(name) && !strings.HasSuffix(path, ".played") {
				paths = append(append(paths, path+"."+name), fields(path+"."+name, item)...)
			}
		}
	}
	return paths
}

func TestJSONFieldNamesAreFrozen(t *testing.T) {
	dir, puzzlemill := withStored(t, "format1")
	testfiles.Write(t, dir, "levels.txt", "AABB/BBAA/-/-\n")
	var facts []string
	add := func(name, text string) {
		var value any
		if err := json.Unmarshal([]byte(text), &value); err != nil {
			t.Fatalf("%s: %v in %s", name, err, text)
		}
		facts = append(facts, fields(name+" ", value)...)
	}
	for _, command := range []string{
		"init",
		"run recipe.toml -o fresh --against parquet",
		"run recipe.toml -o shard --shard 0/1",
		"merge shard -o merged",
		"report fresh",
		"verify fresh",
		"solve water ABAB/BABA/-/-",
		"explore slide --size 2x2",
		"fairness --shuffle fisher-yates --deck 3 --count 5000",
		"audit water levels.txt",
		"campaign stages.toml fresh -o pack.json",
		"ship pack.json ledger.txt",
		"export fresh --format csv --job walks -o walks.csv",
	} {
		add(strings.Fields(command)[0], puzzlemill(command+" --json"))
	}
	add("deals", puzzlemill("export fresh --format json --job deals"))
	puzzlemill("run recipe.toml -o excluding --exclude ledger.txt")
	for _, path := range []string{"pack.json", "excluding/plan.json", "excluding/manifest.json", "runs/audit-levels/plan.json"} {
		add(filepath.Base(path), string(testfiles.Read(t, filepath.Join(dir, path))))
	}
	if err := os.CopyFS(filepath.Join(dir, "2"), os.DirFS(testfiles.Path(t, "testdata/format2"))); err != nil {
		t.Fatal(err)
	}
	for _, command := range []string{
		"run 2/recipe.toml -o fresh2",
		"calibrate 2/plays.csv fresh2 -o model.json",
		"campaign 2/stages.toml fresh2 -o pack.json --force",
		"solve water ?AB?AB/BABA:lock=1/-/-:only=A/-:spare --metrics",
	} {
		add(strings.Fields(command)[0], puzzlemill(command+" --json"))
	}
	add("slim", puzzlemill("export pack.json --format slim"))
	for _, path := range []string{"pack.json", "model.json", "fresh2/plan.json"} {
		add(filepath.Base(path), string(testfiles.Read(t, filepath.Join(dir, path))))
	}
	testfiles.Frozen(t, "json-fields.txt", facts)
}

func TestFlagsAndRecipeKeysAreFrozenAndEveryCommandHasAnExample(t *testing.T) {
	dir, puzzlemill := withStored(t, "format1")
	var facts []string
	for commands := []string{""}; len(commands) > 0; commands = commands[1:] {
		command, help := strings.TrimSpace(commands[0]), puzzlemill(commands[0]+" --help")
		if !strings.Contains(help, "Examples:\n  ") {
			t.Errorf("the help of %q has no example", command)
		}
		for _, flag := range regexp.MustCompile(`(?m)^ +(?:(-\w), )?(--[a-z-]+)`).FindAllStringSubmatch(help, -1) {
			facts = append(facts, strings.Join(strings.Fields(fmt.Sprint("puzzlemill ", command, " ", flag[2], " ", flag[1])), " "))
		}
		_, below, _ := strings.Cut(help, "Available Commands:\n")
		below, _, _ = strings.Cut(below, "\n\n")
		for line := range strings.Lines(below) {
			if name := strings.Fields(line)[0]; name != "help" && name != "completion" {
				commands = append(commands, command+" "+name)
			}
		}
	}
	manual := string(testfiles.Read(t, testfiles.Path(t, "docs/reference/recipes.md")))
	for _, puzzle := range []string{"slide", "water", "cards"} {
		testfiles.Write(t, dir, "bad.toml", "[[job]]\npuzzle = '"+puzzle+"'\nnothing_like_a_key = 1")
		_, keys, _ := strings.Cut(testfiles.Start(t, dir, "puzzlemill", "run", "bad.toml").Exits(t, 2), "the keys here are ")
		for key := range strings.SplitSeq(strings.TrimSpace(keys), ", ") {
			facts = append(facts, "recipe "+puzzle+" "+key)
			if !strings.Contains(manual, "`"+key+"`") {
				t.Errorf("the manual lacks the key %s", key)
			}
		}
	}
	testfiles.Frozen(t, "flags-and-keys.txt", facts)
}
