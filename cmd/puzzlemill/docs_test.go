package main

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/puzzlemill/puzzlemill/internal/testutil/testfiles"
)

func pages(t *testing.T) []string {
	t.Helper()
	return append(testfiles.Glob(testfiles.Path(t, "docs"), "*/*.md"), testfiles.Path(t, "README.md"), testfiles.Path(t, "CHANGELOG.md"))
}

// fences returns a page's blocks of code in one language.
func fences(t *testing.T, page, language string) []string {
	t.Helper()
	var blocks []string
	for _, match := range regexp.MustCompile("(?ms)^```"+language+"\n(.*?)^```$").FindAllSubmatch(testfiles.Read(t, page), -1) {
		blocks = append(blocks, string(match[1]))
	}
	return blocks
}

// runPage runs a page's shell commands in a new folder that holds the examples, and returns the folder.
func runPage(t *testing.T, page string) string {
	t.Helper()
	if testing.Short() {
		t.Skip("runs whole recipes")
	}
	dir := t.TempDir()
	if err := os.CopyFS(filepath.Join(dir, "examples"), os.DirFS(testfiles.Path(t, "examples"))); err != nil {
		t.Fatal(err)
	}
	script := strings.ReplaceAll(strings.Join(fences(t, page, "sh"), ""), "go run ./cmd/puzzlemill ", "puzzlemill ")
	testfiles.Start(t, dir, testfiles.Program(t, "sh"), "-exc", script).Exits(t, 0)
	return dir
}

func TestTheCommandsInTheDocsRun(t *testing.T) {
	t.Parallel()
	for _, page := range pages(t) {
		if filepath.Base(page) == campaignPage {
			continue // too slow to run twice
		}
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			runPage(t, page)
		})
	}
}

// A release's archive has the manual and the examples, and none of the other source.
func TestTheLinksInTheDocsLeadSomewhereInARelease(t *testing.T) {
	shipped := regexp.MustCompile(`^(docs/|examples/|README.md$|CHANGELOG.md$|LICENSE$)`)
	for _, page := range pages(t) {
		for _, link := range regexp.MustCompile(`\]\(([^)#:]*)(?:#([^)]*))?\)`).FindAllStringSubmatch(string(testfiles.Read(t, page)), -1) {
			target := filepath.Join(filepath.Dir(page), cmp.Or(link[1], filepath.Base(page)))
			name, _ := filepath.Rel(testfiles.Path(t, "."), target)
			if _, err := os.Stat(target); err != nil || !shipped.MatchString(filepath.ToSlash(name)) {
				t.Errorf("%s links to %s, which a release lacks", page, name)
			} else if link[2] != "" && !slices.Contains(anchors(t, target), link[2]) {
				t.Errorf("%s links to #%s, which %s lacks", page, link[2], name)
			}
		}
	}
}

func anchors(t *testing.T, page string) (names []string) {
	t.Helper()
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(string(testfiles.Read(t, page)), -1) {
		words := regexp.MustCompile(`[^\pL\pN _-]`).ReplaceAllString(strings.ToLower(heading[1]), "")
		names = append(names, strings.ReplaceAll(words, " ", "-"))
	}
	return names
}

func TestDuckDBReadsTheTables(t *testing.T) {
	duckdb, page := testfiles.Program(t, "duckdb"), testfiles.Path(t, "docs/reference/tables.md")
	dir := runPage(t, page)
	query := func(sql string) string {
		return strings.TrimSpace(testfiles.Start(t, dir, duckdb, "-csv", "-noheader", "-c", sql).Exits(t, 0))
	}
	for _, sql := range fences(t, page, "sql") {
		if query(sql) == "" {
			t.Errorf("no rows for %s", sql)
		}
	}
	const levels = " FROM 'run/levels/*.parquet' "
	differ := func(a, b string) string {
		return "SELECT count(*) FROM ((" + a + " EXCEPT " + b + ") UNION ALL (" + b + " EXCEPT " + a + "))"
	}
	for sql, want := range map[string]string{
		differ("SELECT job, status, length, count(*)"+levels+"GROUP BY ALL", "FROM 'run/lengths.parquet'"):                                "0",
		differ("SELECT job, steps, length, count(*)"+levels+"WHERE steps > 0 GROUP BY ALL", "FROM 'run/steps.parquet'"):                   "0",
		differ("SELECT job, count(*), count(DISTINCT id), 0, NULL"+levels+"GROUP BY job", "FROM 'run/totals.parquet' WHERE count < 9999"): "0",
		differ("SELECT job, piece, position, count(*) FROM (SELECT job, unnest(regexp_split_to_array(board, '[ /]')) AS piece, "+
			"unnest(range(1, 17)) AS position"+levels+"WHERE job = 'fifteen') GROUP BY ALL",
			"SELECT * EXCLUDE expected FROM 'run/positions.parquet' WHERE job = 'fifteen' AND count > 0"): "0",
		"SELECT count(*), count(name), max(seq), bool_and(len(string_split(solution, ' ')) = length)" + levels:                                      "2500,0,1999,true",
		"SELECT count(*), min(len(hands)), min(len(string_split(hands[3], ' '))), max(len(kitty)) FROM 'run/deals/*.parquet'":                       "1000,3,17,8",
		"SELECT count(*) FROM 'run/findings.parquet'":                                                                                               "0",
		"SELECT DISTINCT compression FROM parquet_metadata('run/**/*.parquet')":                                                                     "ZSTD",
		"SELECT DISTINCT decode(value) FROM parquet_kv_metadata('run/**/*.parquet') WHERE decode(key) = 'puzzlemill.format'":                        "3",
		"SELECT count(*) FROM parquet_kv_metadata('run/levels/water*') WHERE decode(value) LIKE '%\"pour\":\"fit\"%' AND decode(key) LIKE '%rules'": "1",
	} {
		if got := query(sql); got != want {
			t.Errorf("%s\n got %s\nwant %s", sql, got, want)
		}
	}
}

func TestPandasFastparquetAndPolarsReadTheTables(t *testing.T) {
	python, page := testfiles.Program(t, "python3"), testfiles.Path(t, "docs/reference/tables.md")
	if exec.Command(python, "-c", "import pandas, pyarrow, fastparquet, polars").Run() != nil {
		testfiles.Lacks(t, "pandas, pyarrow, fastparquet and polars")
	}
	dir := runPage(t, page)
	testfiles.Start(t, dir, "puzzlemill", "run", "examples/nightly/recipe.toml", "-o", "arrow", "--format", "arrow").Exits(t, 0)
	const compare = `
import glob, polars, pyarrow.parquet
for name in glob.glob("run/**/*.parquet", recursive=True):
    twin = "arrow" + name[3:-7] + "arrow"
    pd.testing.assert_frame_equal(pd.read_parquet(name), pd.read_feather(twin))
    want = pyarrow.parquet.read_table(name).to_pydict()
    assert polars.read_parquet(name).to_dict(as_series=False) == want, name
    assert polars.read_ipc(twin).to_dict(as_series=False) == want, twin
    frame = pd.read_parquet(name, engine="fastparquet").astype(object)
    assert frame.where(frame.notna(), None).to_dict("list") == want, name
print(len(levels), "levels")
`
	output := testfiles.Start(t, dir, python, "-c", strings.Join(fences(t, page, "python"), "")+compare).Exits(t, 0)
	if !strings.Contains(output, "water-7") || !strings.Contains(output, "2500 levels") {
		t.Errorf("got %s", output)
	}
}
