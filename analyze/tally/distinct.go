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

	"github.com/puzzlemill/puzzlemill/solve/stateset"
)

const (
	idBytes    = 16
	bucketIDs  = 1 << 16 // so few can be counted in the processor's cache
	maxBuckets = 256
)

// A Distinct counts different ids exactly. It sorts many ids into buckets on the disk by their first byte, where equal
// ids meet, and counts each bucket apart, so that 100 million levels need no more memory than one million.
type Distinct struct {
	seen    stateset.Set
	files   []*os.File
	buckets []*bufio.Writer
}

// NewDistinct returns a counter for about so many ids, which makes its files with scratch. The caller must Close it.
func NewDistinct(ids int64, scratch func() (*os.File, error)) (*Distinct, error) {
	d := new(Distinct)
	d.seen.Reset(idBytes)
	if ids <= bucketIDs {
		return d, nil
	}
	for range min(ids/bucketIDs+1, maxBuckets) {
		file, err := scratch()
		if err != nil {
			d.Close()
			return nil, err
		}
		d.files, d.buckets = append(d.files, file), append(d.buckets, bufio.NewWriterSize(file, 32<<10))
	}
	return d, nil
}

// Add takes ids laid end to end.
func (d *Distinct) Add(ids []byte) error {
	for id := range slices.Chunk(ids, idBytes) {
		if len(d.buckets) == 0 {
			d.seen.Add(id)
		} else if _, err := d.buckets[int(id[0])*len(d.buckets)/maxBuckets].Write(id); err != nil {
			return err
		}
	}
	return nil
}

// Count returns the number of different ids. The workers share out the buckets.
func (d *Distinct) Count(ctx context.Context, workers int) (int64, error) {
	workers = max(1, workers) // with none, every bucket would seem empty
	var count atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	for first := range min(workers, len(d.buckets)) {
		group.Go(func() error {
			var seen stateset.Set
			for bucket := first; bucket < len(d.buckets); bucket += workers {
				if err := d.readBucket(ctx, bucket, &seen); err != nil {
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

// readBucket makes a set hold the ids of one bucket.
func (d *Distinct) readBucket(ctx context.Context, bucket int, seen *stateset.Set) error {
	if err := d.buckets[bucket].Flush(); err != nil {
		return err
	}
	seen.Reset(idBytes)
	ids := make([]byte, 4096*idBytes)
	for at, n := int64(0), len(ids); n == len(ids); at += int64(n) {
		var err error
		if n, err = d.files[bucket].ReadAt(ids, at); err == nil || errors.Is(err, io.EOF) {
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

// Close removes the buckets.
func (d *Distinct) Close() {
	for _, file := range d.files {
		_, _ = file.Close(), os.Remove(file.Name())
	}
}
