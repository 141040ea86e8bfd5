package client

import (
	"cmp"
	"context"
	"regexp"
	"strings"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/glintdf/glint/remote/internal/pb"
	"github.com/glintdf/glint/sqlerr"
)

// The conditions of failures to which Spark gives no name.
const (
	Unavailable sqlerr.Condition = "CONNECT.UNAVAILABLE"
	Denied      sqlerr.Condition = "CONNECT.PERMISSION_DENIED"
	Failed      sqlerr.Condition = "CONNECT.FAILED"
	// Refused is the condition of what cannot run on Spark, or would answer differently there.
	Refused = sqlerr.Unsupported + ".REMOTE"
)

var conditionOfCode = map[codes.Code]sqlerr.Condition{codes.Unavailable: Unavailable, codes.Unauthenticated: Denied, codes.PermissionDenied: Denied}

var namedMessage = regexp.MustCompile(`(?s)^\s*\[([A-Z][A-Z\d_.]+)\]\s*(.*)`)

// describe turns gRPC's error into the library's. It keeps only text, from which it can remove the token.
func (c *Client) describe(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	failure := status.Convert(err)
	if failure.Code() == codes.DeadlineExceeded {
		return context.DeadlineExceeded // The server saw the deadline pass before the context did.
	}
	var described error
	for _, message := range c.messages(ctx, failure) {
		message = strings.Replace(message, "[USER_RAISED_EXCEPTION] ["+string(Refused), "["+string(Refused), 1) // A plan can refuse a row.
		if parts := namedMessage.FindStringSubmatch(c.address.redact(message)); parts != nil {
			described = causedBy(described, sqlerr.New(sqlerr.Condition(parts[1]), "%s", withoutPlan(parts[2])))
		}
	}
	if described != nil {
		return described
	}
	return sqlerr.New(cmp.Or(conditionOfCode[failure.Code()], Failed), "The call to Spark at %s failed: %s", c.address.hostPort, c.address.redact(failure.Message()))
}

// messages returns the message of Spark's exception and those of its causes. The status has only the first, shortened.
func (c *Client) messages(ctx context.Context, failure *status.Status) (messages []string) {
	for _, detail := range failure.Details() {
		info, ok := detail.(*errdetails.ErrorInfo)
		if !ok || info.Metadata["errorId"] == "" {
			continue
		}
		response := &pb.ErrorResponse{}
		if c.conn.Invoke(ctx, service+"FetchErrorDetails", &pb.ErrorRequest{Session: c.session, User: c.user, Id: info.Metadata["errorId"]}, response) == nil {
			for _, e := range response.Errors {
				messages = append(messages, e.Message)
			}
		}
	}
	if len(messages) == 0 {
		return []string{failure.Message()}
	}
	return messages
}

// causedBy chains a cause to an error, unless that is nil, so that errors.Is finds the conditions of both.
func causedBy(err, cause error) error {
	if outer, ok := err.(*sqlerr.Error); ok { //nolint:errorlint // It is this file's own, never wrapped.
		return sqlerr.New(outer.Condition, "%w\nCaused by: %w", outer.Cause, cause)
	}
	return cause
}

// withoutPlan drops the plan that Spark prints after an error of analysis.
func withoutPlan(message string) string {
	message, _, _ = strings.Cut(message, ";\n")
	return strings.TrimSpace(message)
}
