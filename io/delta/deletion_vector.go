package delta

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"path"
	"strings"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/table"
	"github.com/glintdf/glint/sqlerr"
)

// A deletionVector says where to find the indexes of a file's deleted rows.
type deletionVector struct {
	// StorageType is "i" if PathOrInlineDv is the vector itself, "p" if it is a path, and "u" if it ends in a file's UUID.
	StorageType    string `json:"storageType" glint:"storageType"`
	PathOrInlineDv string `json:"pathOrInlineDv" glint:"pathOrInlineDv"`
	Offset         *int32 `json:"offset,omitempty" glint:"offset"`
	SizeInBytes    int32  `json:"sizeInBytes" glint:"sizeInBytes"`
	Cardinality    int64  `json:"cardinality" glint:"cardinality"`
}

// id is empty for nil.
func (d *deletionVector) id() string {
	switch {
	case d == nil:
		return ""
	case d.Offset == nil:
		return d.StorageType + d.PathOrInlineDv
	default:
		return fmt.Sprint(d.StorageType, d.PathOrInlineDv, "@", *d.Offset)
	}
}

func (d *deletionVector) load(ctx context.Context, t *deltaTable) (_ table.RowSet, err error) {
	defer sqlerr.Recover(&err)
	var data []byte
	if d.StorageType == "i" {
		data, err = decodeZ85(d.PathOrInlineDv)
	} else {
		data, err = d.read(ctx, t)
	}
	if err != nil {
		return nil, err
	}
	return d.decode(data)
}

func (d *deletionVector) decode(data []byte) (table.RowSet, error) {
	const magic, magicBytes = 1681511377, 4
	if len(data) < magicBytes || binary.LittleEndian.Uint32(data) != magic {
		return nil, errors.New("its deletion vector is in an unknown format")
	}
	rows := roaring64.New()
	_, err := rows.ReadFrom(bytes.NewReader(data[magicBytes:]))
	if err == nil {
		err = rows.Validate()
	}
	if err == nil && int64(rows.GetCardinality()) != d.Cardinality {
		err = fmt.Errorf("it has %d rows, and the log says %d", rows.GetCardinality(), d.Cardinality)
	}
	if err != nil {
		return nil, fmt.Errorf("its deletion vector is damaged: %w", err)
	}
	return rows, nil
}

func (d *deletionVector) path(location string) (string, error) {
	const uuidChars = 20
	if d.StorageType == "p" {
		return resolve(location, d.PathOrInlineDv)
	}
	split := len(d.PathOrInlineDv) - uuidChars
	if d.StorageType != "u" || split < 0 {
		return "", errors.New("its deletion vector is stored in an unknown way")
	}
	id, err := decodeZ85(d.PathOrInlineDv[split:])
	if err != nil {
		return "", err
	}
	name := "deletion_vector_" + spellUUID(id) + ".bin"
	return resolve(location, path.Join(d.PathOrInlineDv[:split], name))
}

// read returns the vector's bytes, which in their file lie between their length and their checksum.
func (d *deletionVector) read(ctx context.Context, t *deltaTable) (data []byte, _ error) {
	const word = 4
	name, err := d.path(t.location)
	if err != nil {
		return nil, err
	}
	offset := int64(1) // after the file's version
	if d.Offset != nil {
		offset = int64(*d.Offset)
	}
	end := offset + word + int64(d.SizeInBytes) + word
	err = t.access.Use(ctx, table.DataFile{Path: name, Size: end}, func(file files.File) error {
		if offset < 0 || d.SizeInBytes < 0 || end > file.Size {
			return errors.New("it is shorter than the log says")
		}
		framed := make([]byte, end-offset)
		if n, err := file.ReadAt(framed, offset); n < len(framed) {
			return err
		}
		data = framed[word : len(framed)-word]
		if crc32.ChecksumIEEE(data) != binary.BigEndian.Uint32(framed[len(framed)-word:]) {
			return errors.New("a deletion vector in it does not match its checksum")
		}
		return nil
	})
	return data, err
}

// decodeZ85 reads ZeroMQ's base 85, which differs from Ascii85 in its digits.
func decodeZ85(text string) (data []byte, _ error) {
	const digits = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#"
	const group = 5
	word := uint32(0)
	for i := range len(text) {
		digit := strings.IndexByte(digits, text[i])
		if digit < 0 || len(text)%group != 0 {
			return nil, errors.New("its deletion vector is not spelled in Z85")
		}
		if word = word*uint32(len(digits)) + uint32(digit); i%group == group-1 {
			data, word = binary.BigEndian.AppendUint32(data, word), 0
		}
	}
	return data, nil
}
