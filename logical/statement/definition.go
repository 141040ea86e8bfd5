package statement

import "github.com/glintdf/glint/logical"

// ShowCreateTable is SHOW CREATE TABLE.
type ShowCreateTable struct {
	Table *logical.Relation
	// AsSerde asks for Hive's syntax, which for a view is the same.
	AsSerde bool
}

func (s *ShowCreateTable) String() string { return "ShowCreateTable " + s.Table.String() }

// ShowProperties is SHOW TBLPROPERTIES.
type ShowProperties struct {
	Table *logical.Relation
	// Key, unless nil, picks one property.
	Key *string
}

func (s *ShowProperties) String() string { return "ShowProperties " + s.Table.String() }
