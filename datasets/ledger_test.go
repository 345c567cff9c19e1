package datasets

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"
	"golang.org/x/text/encoding/unicode"

	"github.com/puzzlemill/puzzlemill/datasets/store"
	"github.com/puzzlemill/puzzlemill/internal/testutil/testfiles"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
)

func ledgerID(n int) string { return fmt.Sprintf("%032x", n) }

// ledgerPack returns a pack of the levels with these numbers, each with an alternate.
func ledgerPack(numbers ...int) *Pack {
	pack := &Pack{Format: 1}
	for _, n := range numbers {
		pack.Levels = append(pack.Levels, Slot{PackLevel: PackLevel{ID: ledgerID(n)}, Alternates: []PackLevel{{ID: ledgerID(n + 1e6)}}})
	}
	return pack
}

func ledgerFile(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "shipped.txt")
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestLedgerIsReadAndKeptHoweverItWasSaved(t *testing.T) {
	a, b, c := ledgerID(10), ledgerID(11), ledgerID(12)
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(a + "\r\n" + b + "\r\n")
	if err != nil {
		t.Fatal(err)
	}
	noted := "# été\n\n  " + strings.ToUpper(a) + "\t# the first\n" + b + "\n"
	for content, want := range map[string]string{
		a + "\n" + b + "\n":                a + "\n" + b + "\n" + c + "\n",
		a + "\n" + b:                       a + "\n" + b + "\n" + c + "\n",
		"\ufeff" + a + "\r\n" + b + "\r\n": "\ufeff" + a + "\r\n" + b + "\r\n" + c + "\r\n",
		noted:                              noted + c + "\n",
		a + "\n" + b + "\n# no line end":   a + "\n" + b + "\n# no line end\n" + c + "\n",
		wide:                               a + "\n" + b + "\n" + c + "\n",
	} {
		path := ledgerFile(t, content)
		if ids, err := ReadLedger(path); err != nil || fmt.Sprintf("%x", ids) != "["+a+" "+b+"]" {
			t.Errorf("%q reads as %x, %v", content, ids, err)
		}
		for _, counts := range []Shipment{{Added: 1, Already: 2, Total: 3}, {Already: 3, Total: 3}} {
			if got, err := ledgerPack(12, 10, 12).Ship(t.Context(), path); err != nil || got != counts {
				t.Errorf("shipping to %q gives %+v, %v; want %+v", content, got, err, counts)
			}
			if got := string(testfiles.Read(t, path)); got != want {
				t.Errorf("%q became %q, want %q", content, got, want)
			}
		}
	}
}

func TestBadLedgerIsRefusedAndLeftAlone(t *testing.T) {
	content := ledgerID(1) + "\n\n" + ledgerID(2)[1:] + "\n"
	path := ledgerFile(t, content)
	_, readErr := ReadLedger(path)
	_, shipErr := ledgerPack(3).Ship(t.Context(), path)
	for _, err := range []error{readErr, shipErr} {
		if !inputerr.IsInput(err) || !strings.Contains(err.Error(), "shipped.txt: line 3: ") {
			t.Errorf("got %v", err)
		}
	}
	if got := string(testfiles.Read(t, path)); got != content {
		t.Errorf("the ledger became %q", got)
	}
	for _, path := range []string{path + ".missing", filepath.Dir(path)} {
		if _, err := ReadLedger(path); !inputerr.IsInput(err) {
			t.Errorf("reading %s gives %v", path, err)
		}
	}
}

func TestShipsAtOnceLoseNothing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "shipped.txt")
	var ships errgroup.Group
	for i := range 16 {
		ships.Go(func() error {
			_, err := ledgerPack(100, i).Ship(t.Context(), path)
			return err
		})
	}
	if err := ships.Wait(); err != nil {
		t.Fatal(err)
	}
	if ids, err := ReadLedger(path); err != nil || len(ids) != 17 {
		t.Errorf("the ledger has %d ids, want 17 (%v)", len(ids), err)
	}
}

func TestWaitingToShipCanBeCancelled(t *testing.T) {
	path := ledgerFile(t, "")
	dir, name, err := store.Parent(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	unlock, err := dir.Lock(ledgerLock(name), store.LockEvents{})
	if err != nil {
		t.Fatal(err)
	}
	defer unlock()
	ctx, cancel := context.WithCancel(t.Context())
	go cancel()
	if _, err := ledgerPack(1).Ship(ctx, path); !errors.Is(err, context.Canceled) || len(testfiles.Read(t, path)) > 0 {
		t.Errorf("got %v", err)
	}
}

func TestReadPackRefusesWhatIsNoPack(t *testing.T) {
	var good bytes.Buffer
	if err := ledgerPack(1).Write(&good); err != nil {
		t.Fatal(err)
	}
	if _, err := ReadPack(strings.NewReader("\ufeff"+strings.ReplaceAll(good.String(), "\n", "\r\n")), "p.json"); err != nil {
		t.Errorf("as Windows saves it: %v", err)
	}
	for content, want := range map[string]string{
		`{"format": 99, "levels": {}}`: "p.json: the pack has format 99, and this puzzlemill reads up to 3",
		"":                             "p.json: line 1: this is not a pack: it is not valid JSON",
		good.String()[:40]:             "p.json: line 5: this is not a pack: it is not valid JSON",
		"[1]":                          "p.json: line 1: this is not a pack: a value is of the wrong kind",
		"{\"format\": 1,\n\"levels\": [{\"id\": 7}]}":   "p.json: line 2: this is not a pack: a value is of the wrong kind",
		`{"format": 1, "jobs": []}`:                     "p.json: this is not a pack, which has a format and levels",
		`{"format": 1, "levels": [{"id": "nonsense"}]}`: `p.json: level 1 has the id "nonsense"`,
	} {
		if _, err := ReadPack(strings.NewReader(content), "p.json"); !inputerr.IsInput(err) || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", content, err, want)
		}
	}
}
