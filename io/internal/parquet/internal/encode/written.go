package encode

import "github.com/parquet-go/parquet-go/format"

// RowGroups describes the groups that have been added. The caller must not change them.
func (f *File) RowGroups() []format.RowGroup { return f.footer.RowGroups }
