package thriftserver

import (
	"slices"
	"strings"

	hs2 "github.com/beltran/gohive/hiveserver"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/logical/catalog"
)

// These are the rows of java.sql.DatabaseMetaData. Clients read them by position, so each has every column.

type catalogRow struct {
	Catalog string `glint:"TABLE_CAT"`
}

type schemaRow struct {
	Schema  string `glint:"TABLE_SCHEM"`
	Catalog string `glint:"TABLE_CATALOG"`
}

type tableTypeRow struct {
	Type string `glint:"TABLE_TYPE"`
}

type tableRow struct {
	Catalog       string  `glint:"TABLE_CAT"`
	Schema        string  `glint:"TABLE_SCHEM"`
	Name          string  `glint:"TABLE_NAME"`
	Type          string  `glint:"TABLE_TYPE"`
	Remarks       string  `glint:"REMARKS"`
	TypeCatalog   *string `glint:"TYPE_CAT"`
	TypeSchema    *string `glint:"TYPE_SCHEM"`
	TypeName      *string `glint:"TYPE_NAME"`
	SelfReference *string `glint:"SELF_REFERENCING_COL_NAME"`
	Generation    *string `glint:"REF_GENERATION"`
}

type columnRow struct {
	Catalog       *string `glint:"TABLE_CAT"`
	Schema        string  `glint:"TABLE_SCHEM"`
	Table         string  `glint:"TABLE_NAME"`
	Name          string  `glint:"COLUMN_NAME"`
	Type          int32   `glint:"DATA_TYPE"`
	TypeName      string  `glint:"TYPE_NAME"`
	Size          *int32  `glint:"COLUMN_SIZE"`
	BufferLength  *int8   `glint:"BUFFER_LENGTH"`
	Scale         *int32  `glint:"DECIMAL_DIGITS"`
	Radix         *int32  `glint:"NUM_PREC_RADIX"`
	Nullable      int32   `glint:"NULLABLE"`
	Remarks       string  `glint:"REMARKS"`
	Default       *string `glint:"COLUMN_DEF"`
	SQLType       *int32  `glint:"SQL_DATA_TYPE"`
	SQLSubtype    *int32  `glint:"SQL_DATETIME_SUB"`
	Octets        *int32  `glint:"CHAR_OCTET_LENGTH"`
	Position      int32   `glint:"ORDINAL_POSITION"`
	IsNullable    string  `glint:"IS_NULLABLE"`
	ScopeCatalog  *string `glint:"SCOPE_CATALOG"`
	ScopeSchema   *string `glint:"SCOPE_SCHEMA"`
	ScopeTable    *string `glint:"SCOPE_TABLE"`
	SourceType    *int16  `glint:"SOURCE_DATA_TYPE"`
	AutoIncrement string  `glint:"IS_AUTO_INCREMENT"`
}

type functionRow struct {
	Catalog      *string `glint:"FUNCTION_CAT"`
	Schema       *string `glint:"FUNCTION_SCHEM"`
	Name         string  `glint:"FUNCTION_NAME"`
	Remarks      string  `glint:"REMARKS"`
	Type         int32   `glint:"FUNCTION_TYPE"`
	SpecificName string  `glint:"SPECIFIC_NAME"`
}

type typeRow struct {
	Name          string  `glint:"TYPE_NAME"`
	Type          int32   `glint:"DATA_TYPE"`
	Precision     *int32  `glint:"PRECISION"`
	Prefix        *string `glint:"LITERAL_PREFIX"`
	Suffix        *string `glint:"LITERAL_SUFFIX"`
	Parameters    *string `glint:"CREATE_PARAMS"`
	Nullable      int16   `glint:"NULLABLE"`
	CaseSensitive bool    `glint:"CASE_SENSITIVE"`
	Searchable    int16   `glint:"SEARCHABLE"`
	Unsigned      bool    `glint:"UNSIGNED_ATTRIBUTE"`
	Money         bool    `glint:"FIXED_PREC_SCALE"`
	AutoIncrement bool    `glint:"AUTO_INCREMENT"`
	LocalName     *string `glint:"LOCAL_TYPE_NAME"`
	MinScale      int16   `glint:"MINIMUM_SCALE"`
	MaxScale      int16   `glint:"MAXIMUM_SCALE"`
	SQLType       *int32  `glint:"SQL_DATA_TYPE"`
	SQLSubtype    *int32  `glint:"SQL_DATETIME_SUB"`
	Radix         *int32  `glint:"NUM_PREC_RADIX"`
}

type primaryKeyRow struct {
	Catalog  string `glint:"TABLE_CAT"`
	Schema   string `glint:"TABLE_SCHEM"`
	Table    string `glint:"TABLE_NAME"`
	Column   string `glint:"COLUMN_NAME"`
	Position int32  `glint:"KEY_SEQ"`
	Name     string `glint:"PK_NAME"`
}

type foreignKeyRow struct {
	ParentCatalog string `glint:"PKTABLE_CAT"`
	ParentSchema  string `glint:"PKTABLE_SCHEM"`
	ParentTable   string `glint:"PKTABLE_NAME"`
	ParentColumn  string `glint:"PKCOLUMN_NAME"`
	Catalog       string `glint:"FKTABLE_CAT"`
	Schema        string `glint:"FKTABLE_SCHEM"`
	Table         string `glint:"FKTABLE_NAME"`
	Column        string `glint:"FKCOLUMN_NAME"`
	Position      int32  `glint:"KEY_SEQ"`
	OnUpdate      int32  `glint:"UPDATE_RULE"`
	OnDelete      int32  `glint:"DELETE_RULE"`
	Name          string `glint:"FK_NAME"`
	ParentName    string `glint:"PK_NAME"`
	Deferrability int32  `glint:"DEFERRABILITY"`
}

// Constants of java.sql.DatabaseMetaData.
const (
	nullable   = 1
	searchable = 3
)

func newColumnRow(t *catalog.Table, c catalog.Column, index int) columnRow {
	wire := wireTypeOf(c.Type)
	row := columnRow{
		Schema: t.Database, Table: t.Name, Name: c.Name, Type: wire.jdbc, TypeName: strings.ToUpper(c.TypeName()),
		Nullable: nullable, Remarks: c.Comment, Position: int32(index + 1), IsNullable: "YES", AutoIncrement: "NO",
	}
	switch {
	case c.Type.Kind == columnar.KindDecimal:
		row.Size, row.Scale, row.Radix = new(int32(c.Type.Precision)), new(int32(c.Type.Scale)), new(int32(10))
	case c.Type.IsNumeric():
		row.Size, row.Radix = &wire.digits, new(int32(10))
	case c.Length > 0:
		row.Size = new(int32(c.Length))
	}
	return row
}

func typeRows() (rows []typeRow) {
	for kind := range columnar.KindCount {
		wire := wireTypeOf(&columnar.Type{Kind: kind})
		row := typeRow{
			Name: hs2.TYPE_NAMES[wire.id], Type: wire.jdbc, Nullable: nullable, Searchable: searchable,
			CaseSensitive: wire.id == hs2.TTypeId_STRING_TYPE,
		}
		if wire.digits > 0 {
			row.Precision, row.Radix = &wire.digits, new(int32(10))
		}
		if wire.id == hs2.TTypeId_DECIMAL_TYPE {
			row.MaxScale = columnar.MaxPrecision
		}
		if !slices.ContainsFunc(rows, func(other typeRow) bool { return other.Name == row.Name }) {
			rows = append(rows, row)
		}
	}
	return rows
}
