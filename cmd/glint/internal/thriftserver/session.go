package thriftserver

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"

	hs2 "github.com/beltran/gohive/hiveserver"

	"github.com/glintdf/glint/frame/engine"
	"github.com/glintdf/glint/sqlerr"
)

// Limits on what one connection keeps open.
const (
	mostSessions   = 100
	mostOperations = 1000
)

// Hive's JDBC driver fetches as many rows at a time as the server gives under this key.
const (
	fetchSizeKey     = "hive.server2.thrift.resultset.default.fetch.size"
	defaultFetchSize = "10000"
)

// A handle names a session or an operation. It needs no secret, since only its own connection can use it.
type handle string

func newHandle() (handle, *hs2.THandleIdentifier) {
	id := []byte(rand.Text()[:16]) // Clients read each half as a UUID.
	return handle(id), &hs2.THandleIdentifier{GUID: id, Secret: id}
}

type session struct{ *engine.Session }

var errNoSession = sqlerr.New("INVALID_HANDLE.SESSION_NOT_FOUND", "This connection has no such session.")

func (c *connection) session(h *hs2.TSessionHandle) (*session, error) {
	if s := c.sessions[handle(h.SessionId.GUID)]; s != nil {
		return s, nil
	}
	return nil, errNoSession
}

func (c *connection) OpenSession(ctx context.Context, req *hs2.TOpenSessionReq) (*hs2.TOpenSessionResp, error) {
	opened, err := c.openSession(ctx, req)
	return &hs2.TOpenSessionResp{
		Status: statusOf(err), SessionHandle: opened,
		ServerProtocolVersion: min(req.ClientProtocol, hs2.TProtocolVersion_HIVE_CLI_SERVICE_PROTOCOL_V10),
		Configuration:         map[string]string{fetchSizeKey: defaultFetchSize},
	}, nil
}

func (c *connection) openSession(ctx context.Context, req *hs2.TOpenSessionReq) (*hs2.TSessionHandle, error) {
	switch {
	case req.ClientProtocol < hs2.TProtocolVersion_HIVE_CLI_SERVICE_PROTOCOL_V6:
		return nil, sqlerr.New(sqlerr.Unsupported, "The client is too old: it must take results as columns, as those of Hive 0.13 and later do.")
	case len(c.sessions) == mostSessions:
		return nil, sqlerr.New(tooMany, "A connection can have %d sessions. Close one.", mostSessions)
	}
	s := &session{c.Session.Fork(c.user)}
	for key, value := range req.Configuration {
		if err := c.configure(ctx, s, key, value); err != nil {
			return nil, errors.Join(err, s.Close())
		}
	}
	id, identifier := newHandle()
	c.sessions[id] = s
	return &hs2.TSessionHandle{SessionId: identifier}, nil
}

// configure applies one part of a JDBC URL: use:database, set:hiveconf:KEY or set:hivevar:NAME.
func (c *connection) configure(ctx context.Context, s *session, key, value string) error {
	if key == "use:database" {
		return s.Use(ctx, value)
	}
	key = strings.TrimPrefix(strings.TrimPrefix(key, "set:"), "hiveconf:")
	if slices.Contains(c.IgnoredSettings, key) {
		return nil
	}
	err := s.Set(key, value)
	if errors.Is(err, sqlerr.InvalidSetting) {
		return fmt.Errorf("%w\nIf the client cannot leave it out, start the server with --ignore-conf %s", err, key)
	}
	return err
}

func (c *connection) CloseSession(_ context.Context, req *hs2.TCloseSessionReq) (*hs2.TCloseSessionResp, error) {
	err := c.closeSession(handle(req.SessionHandle.SessionId.GUID), errCancelled)
	return &hs2.TCloseSessionResp{Status: statusOf(err)}, nil
}

// closeSession ends the session's running statements with cause.
func (c *connection) closeSession(id handle, cause error) error {
	s := c.sessions[id]
	if s == nil {
		return errNoSession
	}
	for key, op := range c.operations {
		if op.session == s {
			op.close(cause)
			delete(c.operations, key)
		}
	}
	delete(c.sessions, id)
	return s.Close()
}

// GetInfo gives Spark's name and version, by which tools choose their dialect.
func (c *connection) GetInfo(_ context.Context, req *hs2.TGetInfoReq) (*hs2.TGetInfoResp, error) {
	_, err := c.session(req.SessionHandle)
	value := &hs2.TGetInfoValue{StringValue: new("")}
	switch req.InfoType {
	case hs2.TGetInfoType_CLI_SERVER_NAME:
		value.StringValue = new("Glint")
	case hs2.TGetInfoType_CLI_DBMS_NAME:
		value.StringValue = new("Spark SQL")
	case hs2.TGetInfoType_CLI_DBMS_VER:
		value.StringValue = new("4.1.2")
	case hs2.TGetInfoType_CLI_MAX_COLUMN_NAME_LEN, hs2.TGetInfoType_CLI_MAX_SCHEMA_NAME_LEN, hs2.TGetInfoType_CLI_MAX_TABLE_NAME_LEN:
		value = &hs2.TGetInfoValue{LenValue: new(int64(128))}
	case hs2.TGetInfoType_CLI_ODBC_KEYWORDS: // None is reserved beyond ODBC's own.
	default:
		err = sqlerr.New(sqlerr.Unsupported, "The server does not tell %v.", req.InfoType)
	}
	return &hs2.TGetInfoResp{Status: statusOf(err), InfoValue: value}, nil
}

// SetClientInfo accepts the name of the client's application, which has no effect.
func (c *connection) SetClientInfo(_ context.Context, req *hs2.TSetClientInfoReq) (*hs2.TSetClientInfoResp, error) {
	_, err := c.session(req.SessionHandle)
	return &hs2.TSetClientInfoResp{Status: statusOf(err)}, nil
}

var errNoTokens = sqlerr.New(sqlerr.Unsupported, "The server has no delegation tokens.")

func (*connection) GetDelegationToken(context.Context, *hs2.TGetDelegationTokenReq) (*hs2.TGetDelegationTokenResp, error) {
	return &hs2.TGetDelegationTokenResp{Status: statusOf(errNoTokens)}, nil
}

func (*connection) CancelDelegationToken(context.Context, *hs2.TCancelDelegationTokenReq) (*hs2.TCancelDelegationTokenResp, error) {
	return &hs2.TCancelDelegationTokenResp{Status: statusOf(errNoTokens)}, nil
}

func (*connection) RenewDelegationToken(context.Context, *hs2.TRenewDelegationTokenReq) (*hs2.TRenewDelegationTokenResp, error) {
	return &hs2.TRenewDelegationTokenResp{Status: statusOf(errNoTokens)}, nil
}
