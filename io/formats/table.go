package formats

import (
	"maps"
	"strings"

	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/hivetext"
)

// Zone returns the zone of the timestamps in text and in folders' names.
func (a *Access) Zone(options map[string]string) *temporal.Zone {
	return a.zone(io.NewOptions(options))
}

// TableOptions returns a table's options, with those that Hive keeps among its properties.
func TableOptions(name string, options, properties map[string]string) map[string]string {
	all := map[string]string{}
	if name == "hive" {
		for _, key := range hivetext.Properties {
			if value, ok := properties[key]; ok {
				all[key] = value
			}
		}
	}
	maps.Copy(all, options)
	return all
}

// SplitOptions divides a table's options into those for reading and those for
// writing. It refuses one that is for neither.
func (a *Access) SplitOptions(name string, given map[string]string) (read, write map[string]string, err error) {
	f, err := a.lookup(name, "")
	if err != nil {
		return nil, nil, err
	}
	reading, writing, either := io.NewOptions(given), io.NewOptions(given), io.NewOptions(given)
	for _, o := range []*io.Options{reading, either} {
		f.Read(o, a.commonOptions(o).Zone)
	}
	if f.Write != nil {
		for _, o := range []*io.Options{writing, either} {
			f.Write(o, a.zone(o), "")
		}
	}
	read, write = askedOf(reading, given), askedOf(writing, given)
	// What only a write objects to, such as an encoding, must not keep the table from being read.
	if len(askedOf(either, given)) < len(given) {
		return nil, nil, either.Err()
	}
	return read, write, reading.Invalid()
}

func askedOf(o *io.Options, given map[string]string) map[string]string {
	asked := map[string]string{}
	for key, value := range given {
		if o.Asked(key) {
			asked[key] = value
		}
	}
	return asked
}

// Unpartitioned returns options for reading that make name=value folders ordinary ones.
func Unpartitioned(options map[string]string) map[string]string {
	const key = "recursiveFileLookup"
	all := map[string]string{key: "true"}
	for other, value := range options {
		if !strings.EqualFold(other, key) {
			all[other] = value
		}
	}
	return all
}
