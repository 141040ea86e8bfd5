package files

import (
	"context"

	"github.com/glintdf/glint/io"
)

// isBetterBackwards reports whether a ranked request should start with the last file, as one for the newest rows of a log should.
func (t *Table) isBetterBackwards(ctx context.Context, entries []numberedEntry, request io.Request) bool {
	_, hasNoBounds := t.format.(Untyped)
	if request.Ranking == nil || len(entries) < 2 || hasNoBounds {
		return false
	}
	var bytes int64
	for _, e := range entries {
		bytes += e.Size
	}
	if bytes <= smallFile {
		return false
	}
	position := request.Positions[request.Ranking.Column]
	return request.Ranking.Prefers(t.zoneOf(ctx, entries[len(entries)-1].entry, position), t.zoneOf(ctx, entries[0].entry, position))
}

// zoneOf knows nothing of a file that cannot be read, and leaves its error to the scan.
func (t *Table) zoneOf(ctx context.Context, e *entry, position int) (zone io.Zone) {
	_ = t.use(ctx, e, func(file File) error {
		described, err := t.describe(ctx, e, file, []int{position})
		if err == nil {
			zone = io.Zone{Min: described.Columns[0].Min, Max: described.Columns[0].Max}
		}
		return err
	})
	return zone
}

// translateRanking returns a ranking by the file's own column, or nil.
func (b *binding) translateRanking(ranking *io.Ranking) *io.Ranking {
	if ranking == nil {
		return nil
	}
	if column := b.columns[ranking.Column]; column.adapter != nil && column.same {
		return &io.Ranking{Column: column.index, Descending: ranking.Descending}
	}
	return nil
}
