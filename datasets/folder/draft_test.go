package folder

import (
	"os"
	"strings"
	"testing"

	"github.com/puzzlemill/puzzlemill/datasets/plan"
)

func TestResumingFreesTheScratchThatAKillLeft(t *testing.T) {
	dir, p := t.TempDir(), plan.New("0", plan.Job{Name: "a", Count: 1, PartRows: 1})
	killed, err := Begin(t.Context(), dir, p, Options{})
	if err != nil {
		t.Fatal(err)
	}
	if err := killed.WriteCheckpoint("kept", 1); err != nil {
		t.Fatal(err)
	}
	scratch, err := killed.Scratch()
	if err != nil || scratch.Close() != nil {
		t.Fatal(err)
	}
	killed.Close()

	resumed, err := Begin(t.Context(), dir, p, Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer resumed.Close()
	if _, err := os.Stat(scratch.Name()); err == nil || resumed.ReadCheckpoint("kept", new(int)) != nil {
		t.Error("the scratch file should be gone, and the checkpoint still there")
	}
}

func TestACheckpointOfAnotherShapeGetsAPlainMessage(t *testing.T) {
	at, err := placeAt(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	d := &Draft{place: at}
	if err := d.WriteCheckpoint("old", "text"); err != nil {
		t.Fatal(err)
	}
	if err := d.ReadCheckpoint("old", new(Entry)); err == nil || !strings.Contains(err.Error(), "another build") {
		t.Errorf("got %v", err)
	}
}
