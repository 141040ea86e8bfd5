package files

import (
	"context"
	"crypto/sha256"
	"fmt"
	"time"
)

// Fingerprint returns a text that changes when one of the source's files does, without opening any. It is
// empty if that cannot be promised: of a stream, or of a file last written so close to a moment, or after
// it, that a write since then might have left the same time.
func (s *Source) Fingerprint(ctx context.Context, stores Stores, moment time.Time) (string, error) {
	entries, err := s.list(ctx, ReadOptions{NoPartitions: true, Stores: stores})
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	for _, e := range entries {
		if e.stream != nil || e.Version == "" || !IsURL(e.Path) && !isSettled(e.ModTime, moment) {
			return "", nil
		}
		fmt.Fprintf(hash, "%q %q\n", e.Path, e.Version)
	}
	return string(hash.Sum(nil)), nil
}

// isSettled reports whether the file system's clock had ticked between a write and a moment.
func isSettled(written, moment time.Time) bool {
	tick := 20 * time.Millisecond // Linux and Windows
	if written.Nanosecond() == 0 {
		tick = 2 * time.Second // FAT, the coarsest
	}
	return !written.IsZero() && written.Add(tick).Before(moment)
}
