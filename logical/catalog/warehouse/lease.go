package warehouse

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"os"
	"strings"

	"github.com/glintdf/glint/io/files"
)

// A commit that removes files ends its table's epoch, and retires them to a folder
// named after that epoch's lease. They are deleted once no reader holds that lease
// or an earlier one.
const (
	leasesFolder  = "leases"
	retiredFolder = "retired"
)

// createLease spares readers the need to write in the warehouse.
func (w *Warehouse) createLease(lease string) error {
	if err := makeFolder(w.meta(leasesFolder)); err != nil {
		return err
	}
	return os.WriteFile(w.meta(leasesFolder, lease), nil, 0o666)
}

// retired returns where a file goes when an epoch ends, given its path below the table's folder.
func (w *Warehouse) retired(lease, path string) string {
	digest := sha256.Sum256([]byte(path))
	return w.meta(retiredFolder, lease, hex.EncodeToString(digest[:16]))
}

// sweep deletes what nobody needs any more, or leaves it to the next. It needs the lock.
func (w *Warehouse) sweep() {
	files.Sweep(w.meta())
	defer w.keepReserve(leastReserve)
	leases, _ := children(w.meta(retiredFolder))
	inUse := map[string]bool{}
	for _, lease := range leases {
		id, _, _ := strings.Cut(lease, ".")
		if inUse[id] {
			continue
		}
		lock := newLock(w.meta(leasesFolder, lease))
		if free, _ := lock.TryLock(); !free {
			inUse[id] = true
			continue
		}
		_ = errors.Join(lock.Close(), os.Remove(lock.Path()), os.RemoveAll(w.meta(retiredFolder, lease)))
	}
}
