package iceberg_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/io/files"
)

// A shelf is a store that is only read. Its buckets are the folders in root.
type shelf struct {
	files.Store
	root string
}

func (s shelf) Stat(_ context.Context, name string) (files.Object, error) {
	info, err := os.Stat(s.root + "/" + name)
	if err != nil {
		return files.Object{}, err
	}
	return files.Object{Name: name, Size: info.Size(), Folder: info.IsDir()}, nil
}

func (s shelf) List(ctx context.Context, folder string, _ bool) (objects []files.Object, _ error) {
	children, err := os.ReadDir(s.root + "/" + folder)
	for _, child := range children {
		object, _ := s.Stat(ctx, folder+"/"+child.Name())
		objects = append(objects, object)
	}
	return objects, err
}

func (s shelf) Open(_ context.Context, object files.Object) (files.Remote, error) {
	file, err := os.Open(s.root + "/" + object.Name)
	return shelved{file}, err
}

type shelved struct{ *os.File }

func (s shelved) Prefetch([]files.Extent) files.Window { return s }
func (shelved) Held() int64                            { return 0 }
func (shelved) Size() int64                            { return 0 }
func (shelved) Release()                               {}

func TestATableThatWasUploaded(t *testing.T) {
	s := twoCommits(t)
	data := s.Parquet("d", idAndName, 4, "d", 5, "e")
	s.Commit(data, s.Vector("v", data, 1), s.Parquet("e", idAndName, 1, "a").Deleting(1), s.PositionDeletes("p", s.Dir+"/data/b.parquet", 0))
	root := filepath.ToSlash(t.TempDir())
	s.must(os.Rename(s.Dir, root+"/bucket"))
	s = s.with(frame.Store("shelf", func(files.Settings) files.Store { return shelf{root: root} }))
	s.gives("SELECT id FROM iceberg.`shelf://bucket`", "3|4")
	s.fails("FROM iceberg.`shelf://bucket/other`", "ICEBERG_MISSING_METADATA", "shelf://bucket/other")

	var ids []int
	s.must(s.session.Read().FS(os.DirFS(root+"/bucket")).Iceberg(".").Select("id").Collect(t.Context(), &ids))
	if len(ids) != 2 {
		t.Error(ids)
	}
}
