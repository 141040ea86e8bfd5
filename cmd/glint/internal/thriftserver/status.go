package thriftserver

import (
	"cmp"
	"errors"
	"strings"

	hs2 "github.com/beltran/gohive/hiveserver"

	"github.com/glintdf/glint/sqlerr"
)

// sqlStates are Spark's, for the conditions that tools tell apart.
var sqlStates = map[sqlerr.Condition]string{
	sqlerr.AmbiguousReference: "42704", sqlerr.ArithmeticOverflow: "22003", sqlerr.CastInvalidInput: "22018",
	sqlerr.CastOverflow: "22003", sqlerr.DatatypeMismatch: "42K09", sqlerr.DivideByZero: "22012",
	sqlerr.Internal: "XX000", sqlerr.OutOfMemory: "53200", sqlerr.ParseSyntax: "42601", sqlerr.PathNotFound: "42K03",
	sqlerr.TableNotFound: "42P01", sqlerr.UnresolvedColumn: "42703", sqlerr.UnresolvedRoutine: "42883",
	sqlerr.Unsupported: "0A000", sqlerr.WrongNumArgs: "42605",
	sqlerr.DatabaseNotFound: "42704", sqlerr.TableAlreadyExists: "42P07",
}

// statusOf reports an outcome to the client.
func statusOf(err error) *hs2.TStatus {
	if err == nil {
		return &hs2.TStatus{StatusCode: hs2.TStatusCode_SUCCESS_STATUS}
	}
	var state string
	if named, ok := errors.AsType[*sqlerr.Error](err); ok {
		parent, _, _ := strings.Cut(string(named.Condition), ".")
		state = sqlStates[sqlerr.Condition(parent)]
	}
	const generalError = "HY000"
	return &hs2.TStatus{
		StatusCode: hs2.TStatusCode_ERROR_STATUS, SqlState: new(cmp.Or(state, generalError)),
		ErrorCode: new(int32(0)), ErrorMessage: new(strings.ToValidUTF8(err.Error(), "\uFFFD")),
	}
}
