package files

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/io/table"
)

// A layout chooses the folders of partitions. One that is there keeps its folder, however another program spelled it.
type layout struct {
	columns []string
	zone    *temporal.Zone
	urlSafe bool
	// folders has the folder of each run of leading values, by their key.
	folders map[string]string

	// caseless is the local target if its file system takes k=a and k=A for one name, and otherwise empty.
	caseless string
	// spellings has, for each folder there, its children's names by their folded form.
	spellings map[string]map[string]string
}

func newLayout(columns []string, existing []table.Partition, zone *temporal.Zone) *layout {
	l := &layout{columns: columns, zone: zone, folders: map[string]string{}, spellings: map[string]map[string]string{}}
	for _, partition := range existing {
		names := Folders(partition.Name)
		for depth := 1; depth <= len(partition.Values); depth++ {
			l.folders[keyOf(partition.Values[:depth])] = strings.Join(names[:depth], "/")
		}
	}
	return l
}

func keyOf(values []*columnar.Vector) string { return table.Partition{Values: values}.Key() }

// partitionOf names the partition that has some values.
func (l *layout) partitionOf(values []*columnar.Vector) table.Partition {
	folder := ""
	for i, value := range values {
		key := keyOf(values[:i+1])
		if _, known := l.folders[key]; !known {
			name := FolderName(l.columns[i], value, 0, l.zone)
			if l.urlSafe {
				name = unsafeInURL.ReplaceAllStringFunc(name, percentEncoded)
			}
			l.folders[key] = path.Join(folder, l.distinctName(folder, name))
		}
		folder = l.folders[key]
	}
	return table.Partition{Name: folder, Values: values}
}

// distinctName percent-encodes the value in a new folder's name if the file system would take it for another.
func (l *layout) distinctName(parent, name string) string {
	if l.caseless == "" {
		return name
	}
	siblings := l.spellings[parent]
	if siblings == nil {
		siblings = map[string]string{}
		l.spellings[parent] = siblings
		children, _ := os.ReadDir(filepath.Join(l.caseless, parent)) // It need not exist yet.
		for _, child := range children {
			siblings[Folded(child.Name())] = child.Name()
		}
	}
	if other, taken := siblings[Folded(name)]; !taken || other == name {
		siblings[Folded(name)] = name
		return name
	}
	column, text, _ := strings.Cut(name, "=")
	return column + "=" + percentEncoded(unescape(text))
}

var unsafeInURL = regexp.MustCompile(`[^\w.~=%-]`)

func percentEncoded(text string) string {
	var encoded []byte
	for _, b := range []byte(text) {
		encoded = fmt.Appendf(encoded, "%%%02X", b)
	}
	return string(encoded)
}

// Folded returns the form that names share if some file system takes them for one.
func Folded(name string) string { return strings.ToLower(strings.ToUpper(norm.NFC.String(name))) }
