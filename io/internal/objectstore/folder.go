package objectstore

import (
	"bytes"
	"cmp"
	"context"
	"crypto/md5"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/glintdf/glint/io/files"
)

// A store changes only one key at a time, so a write to a folder goes through a veil: an
// object that lists files which readers must pass over.
//
//  1. The veil lists the new files, and then they are published.
//  2. One request makes it list the old files instead. That is the commit.
//  3. The old files are deleted, and then the veil.
const (
	veilPrefix    = "_glint-veil-"
	veilSeparator = "\x00"
	success       = "_SUCCESS"
)

func isVeil(name string) bool { return strings.HasPrefix(path.Base(name), veilPrefix) }

// visibleKeys is keys without the files that are veiled. It starts again if
// a write moves on between the listing and the reading of its veil.
func (b *bucket) visibleKeys(ctx context.Context, prefix string, deep bool) (found []files.Object, err error) {
	for range b.Attempts() {
		found, err = b.keys(ctx, prefix, deep)
		veiled := map[string]bool{}
		for i := 0; err == nil && i < len(found); i++ {
			if isVeil(found[i].Name) {
				err = b.readVeil(ctx, prefix, found[i], veiled)
			}
		}
		if err == nil {
			return slices.DeleteFunc(found, func(o files.Object) bool { return veiled[o.Name] }), nil
		} else if !errors.Is(err, ErrChanged) && !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	if errors.Is(err, fs.ErrNotExist) { // The veil is missing, not the folder.
		err = ErrChanged
	}
	return nil, err
}

func (b *bucket) readVeil(ctx context.Context, prefix string, veil files.Object, veiled map[string]bool) error {
	const largest = 256 << 20 // millions of names
	if veil.Size > largest {
		return fmt.Errorf("%s is too large to be a list of files", veil.Name)
	}
	names := make([]byte, veil.Size)
	if _, err := b.ranges(prefix+veil.Name, veil).readExactly(ctx, names, 0); err != nil {
		return err
	}
	folder, _ := path.Split(veil.Name)
	for name := range strings.SplitSeq(string(names), veilSeparator) {
		veiled[folder+name] = true
	}
	return nil
}

// putList writes an object that lists names.
func (u *upload) putList(name string, names []string) error {
	list := []byte(strings.Join(names, veilSeparator))
	sum := md5.Sum(list)
	return u.forEach([]string{name}, func(ctx context.Context, name string) error {
		return u.Put(ctx, u.keyOf(name), Piece{Content: bytes.NewReader(list), Size: int64(len(list)), MD5: sum[:]}, Write{ID: u.id})
	})
}

// remove deletes groups of objects, one group after another.
func (u *upload) remove(groups ...[]string) error {
	for _, names := range groups {
		err := u.forEach(names, func(ctx context.Context, name string) error {
			return u.Delete(ctx, u.keyOf(name))
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// replaced returns the files that a change removes, and the veils that earlier writes left among them.
func (u *upload) replaced(change files.Change) (old, veils []string, err error) {
	if change.Replaces == nil && !change.IfAbsent {
		return nil, nil, nil
	}
	found, err := u.keys(u.ctx, prefixOf(u.target), true)
	for _, object := range found {
		switch {
		case object.Folder:
		case change.IfAbsent:
			return nil, nil, fs.ErrExist
		case object.Name == success || !change.Replaces(object.Name):
		case isVeil(object.Name):
			veils = append(veils, object.Name)
		default:
			old = append(old, object.Name)
		}
	}
	return old, veils, err
}

func (u *upload) commitFolder(change files.Change) error {
	old, oldVeils, err := u.replaced(change)
	if err != nil {
		return err
	}
	veil, added := []string{veilPrefix + rand.Text()}, slices.Sorted(maps.Keys(change.LastPieces))
	if len(old) > 0 {
		// Deleting what is not there yet shows, while nothing has changed, whether deleting is allowed.
		if err := u.remove(veil); err != nil {
			return err
		}
	}
	if err := u.putList(veil[0], added); err != nil {
		return err
	}
	err = u.forEach(added, func(ctx context.Context, name string) error {
		if err := u.ctx.Err(); err != nil {
			return err
		}
		return u.publish(ctx, u.keyOf(name), change.LastPieces[name], Write{ID: u.id})
	})
	if err = cmp.Or(err, u.ctx.Err()); err != nil {
		return errors.Join(err, u.remove(added, veil))
	}
	if err := u.putList(veil[0], old); err != nil {
		// Only the answer may have been lost, so the commit is undone before the new files are.
		if undoErr := u.putList(veil[0], added); undoErr != nil {
			return fmt.Errorf("it is not known whether the old data or the new is in force: %w", err)
		}
		return errors.Join(err, u.remove(added, veil))
	}
	if err := u.remove(old, oldVeils); err != nil {
		return fmt.Errorf("the new data is in force, but old files remain, which other programs would read: %w", err)
	}
	// The data is whole for every reader, and failing now would invite writing it twice.
	_ = errors.Join(u.remove(veil), u.putList(success, nil))
	return nil
}
