package tally

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/puzzlemill/puzzlemill/internal/search/stateset"
)

const (
	idBytes  = 16
	pileIDs  = 1 << 16 // so few can be counted in the processor's cache
	maxPiles = 256
)

// A Distinct counts different ids exactly. It deals many ids into piles on the disk by their first byte, where equal
// ids meet, and counts each pile apart, so that 100 million levels need no more memory than one million.
type Distinct struct {
	seen  stateset.Set
	files []*os.File
	piles []*bufio.Writer
}

// NewDistinct returns a counter for about so many ids, which makes its files with scratch. The caller must Close it.
func NewDistinct(ids int64, scratch func() (*os.File, error)) (*Distinct, error) {
	d := new(Distinct)
	d.seen.Reset(idBytes)
	if ids <= pileIDs {
		return d, nil
	}
	for range min(ids/pileIDs+1, maxPiles) {
		file, err := scratch()
		if err != nil {
			d.Close()
			return nil, err
		}
		d.files, d.piles = append(d.files, file), append(d.piles, bufio.NewWriterSize(file, 32<<10))
	}
	return d, nil
}

// Add takes ids laid end to end.
func (d *Distinct) Add(ids []byte) error {
	for id := range slices.Chunk(ids, idBytes) {
		if len(d.piles) == 0 {
			d.seen.Add(id)
		} else if _, err := d.piles[int(id[0])*len(d.piles)/maxPiles].Write(id); err != nil {
			return err
		}
	}
	return nil
}

// Count returns the number of different ids. The workers share out the piles.
func (d *Distinct) Count(ctx context.Context, workers int) (int64, error) {
	workers = max(1, workers) // with none, every pile would seem empty
	var count atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	for first := range min(workers, len(d.piles)) {
		group.Go(func() error {
			var seen stateset.Set
			for pile := first; pile < len(d.piles); pile += workers {
				if err := d.readPile(ctx, pile, &seen); err != nil {
					return err
				}
				count.Add(int64(seen.Len()))
			}
			return nil
		})
	}
	err := group.Wait()
	return int64(d.seen.Len()) + count.Load(), err
}

// readPile makes a set hold the ids of one pile.
func (d *Distinct) readPile(ctx context.Context, pile int, seen *stateset.Set) error {
	if err := d.piles[pile].Flush(); err != nil {
		return err
	}
	seen.Reset(idBytes)
	ids := make([]byte, 4096*idBytes)
	for at, n := int64(0), len(ids); n == len(ids); at += int64(n) {
		var err error
		if n, err = d.files[pile].ReadAt(ids, at); err == nil || errors.Is(err, io.EOF) {
			err = ctx.Err()
		}
		if err != nil {
			return err
		}
		for id := range slices.Chunk(ids[:n], idBytes) {
			seen.Add(id)
		}
	}
	return nil
}

// Close removes the piles.
func (d *Distinct) Close() {
	for _, file := range d.files {
		_, _ = file.Close(), os.Remove(file.Name())
	}
}
