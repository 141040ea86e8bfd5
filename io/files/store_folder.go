package files

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"path"
	"path/filepath"
)

// A storeFolder is a target in a Store. Its files are written in a local stage, and leave that a piece at a time.
type storeFolder struct {
	ctx    context.Context
	mount  *mount
	name   string
	upload Upload
	spool  *stage
	list   string // the hide list's name below the target
}

func newStoreFolder(ctx context.Context, target Target) (_ *storeFolder, err error) {
	d := &storeFolder{ctx: ctx, list: path.Join(hiddenFolder, rand.Text()+hideListSuffix)}
	if d.mount, d.name, err = locateObject(target); err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(target.SpoolDir, "glint-upload-")
	if err != nil {
		return nil, err
	}
	if d.spool, err = newStage(dir, "", true); err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	if d.upload, err = d.mount.NewUpload(ctx, d.name); err != nil {
		return nil, errors.Join(err, d.spool.remove(), os.RemoveAll(dir))
	}
	return d, nil
}

// locateObject returns the store of a target, and the target's name there.
func locateObject(target Target) (*mount, string, error) {
	m, err := mountOf(target.Path, target.Stores)
	if err != nil {
		return nil, "", unusablePath(err)
	}
	name, err := m.name(target.Path)
	if err != nil {
		return nil, "", unusablePath(err)
	}
	return m, name, nil
}

func (d *storeFolder) putInPlace(names []string) error {
	return inParallel(d.ctx, len(names), overlappedWaits, func(i int) error {
		return d.upload.Publish(names[i], filepath.Join(d.spool.root.Name(), d.spool.data, names[i]), Condition{})
	})
}

func (d *storeFolder) remove(names []string) error {
	return inParallel(context.WithoutCancel(d.ctx), len(names), overlappedWaits, func(i int) error {
		return d.mount.Delete(d.ctx, d.name+"/"+names[i])
	})
}

// put makes a small object.
func (d *storeFolder) put(name string, content []byte) error {
	draft := filepath.Join(d.spool.root.Name(), d.spool.dir(), "draft")
	if err := os.WriteFile(draft, content, 0o600); err != nil {
		return err
	}
	return d.upload.Publish(name, draft, Condition{})
}

func (d *storeFolder) writeList(list hideList) error { return d.put(d.list, list.bytes()) }

func (d *storeFolder) removeList() error { return d.remove([]string{d.list}) }

func (d *storeFolder) close() error {
	return errors.Join(d.upload.Abort(), d.spool.remove(), os.RemoveAll(d.spool.root.Name()))
}
