// Package shuffletest has a file system for spills that tests can watch and break.
package shuffletest

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/glintdf/glint/shuffle"
)

// ErrInjected is the error of an operation that was made to fail.
var ErrInjected = errors.New("injected failure")

// A Disk is shuffle.Disk with counters and faults.
type Disk struct {
	// FailAt is the number, from 1, of the operation that fails; 0 for none. With Damage, a read or
	// write instead flips a bit and reports success.
	FailAt int64
	Damage bool

	Operations, Created, Open, MostOpen atomic.Int64
}

// Context returns a context whose queries spill to the disk.
func (d *Disk) Context(parent context.Context) context.Context {
	return shuffle.WithFileSystem(parent, d.create)
}

func (d *Disk) failsNow() bool { return d.Operations.Add(1) == d.FailAt }

func (d *Disk) create(dir string) (shuffle.File, error) {
	if d.failsNow() {
		return nil, ErrInjected
	}
	inner, err := shuffle.Disk(dir)
	if err != nil {
		return nil, err
	}
	d.Created.Add(1)
	open := d.Open.Add(1)
	for most := d.MostOpen.Load(); open > most && !d.MostOpen.CompareAndSwap(most, open); {
		most = d.MostOpen.Load()
	}
	return &file{inner, d}, nil
}

type file struct {
	shuffle.File
	disk *Disk
}

func (f *file) WriteAt(bytes []byte, offset int64) (int, error) {
	if f.disk.failsNow() && !f.disk.flip(bytes) {
		n, _ := f.File.WriteAt(bytes[:len(bytes)/2], offset)
		return n, ErrInjected
	}
	return f.File.WriteAt(bytes, offset)
}

func (f *file) ReadAt(bytes []byte, offset int64) (int, error) {
	n, err := f.File.ReadAt(bytes, offset)
	if f.disk.failsNow() && !f.disk.flip(bytes) {
		return 0, ErrInjected
	}
	return n, err
}

func (f *file) Close() error {
	f.disk.Open.Add(-1)
	if err := f.File.Close(); err != nil || !f.disk.failsNow() {
		return err
	}
	return ErrInjected
}

// flip damages the bytes, if that is the kind of fault wanted.
func (d *Disk) flip(bytes []byte) bool {
	if d.Damage && len(bytes) > 0 {
		bytes[int(d.FailAt)*7%len(bytes)] ^= 1 << (d.FailAt % 8)
	}
	return d.Damage
}
