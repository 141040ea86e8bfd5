package delta

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/internal/deletionvector"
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
	return deletionvector.Decode(data, d.Cardinality)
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

// read returns the vector's bytes from their file.
func (d *deletionVector) read(ctx context.Context, t *deltaTable) (data []byte, _ error) {
	name, err := d.path(t.location)
	if err != nil {
		return nil, err
	}
	offset := int64(1) // after the file's version
	if d.Offset != nil {
		offset = int64(*d.Offset)
	}
	size := int64(d.SizeInBytes) + deletionvector.FrameBytes
	err = t.access.Use(ctx, table.DataFile{Path: name, Size: offset + size}, func(file files.File) (err error) {
		data, err = deletionvector.Unframe(file, offset, size)
		return err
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
