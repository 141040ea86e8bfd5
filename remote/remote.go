// Package remote runs data frames on a Spark cluster, through Spark Connect.
//
//	session, err := remote.Connect(ctx, "sc://spark.example.com:15002")
//	if err != nil { ... }
//	defer session.Close()
//	err = session.ReadParquet("s3a://shop/orders/").GroupBy("country").Count().Show(ctx)
//
// The session has the API of a local one. Its paths are the cluster's, and the program's own rows are uploaded.
// docs/clusters.md says when to move to a cluster, and what differs there.
package remote

import (
	"context"
	"errors"
	"slices"

	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/frame/engine"
	"github.com/glintdf/glint/remote/internal/client"
	"github.com/glintdf/glint/remote/internal/translate"
)

// The conditions that only a remote session reports, for errors.Is. Spark's own errors keep their names.
const (
	// Refused marks what cannot run on Spark, or would answer differently there. The message of the second kind
	// has the name by which the setting glint.remote.accept lets it run.
	Refused = client.Refused
	// Unavailable means that the server could not be reached, or was lost.
	Unavailable = client.Unavailable
	// Denied means that the server did not accept the token.
	Denied = client.Denied
)

// Connect starts a session on the Spark Connect server at a URL such as
//
//	sc://host:15002/;use_ssl=true;token=TOKEN;user_id=ada
//
// A token implies TLS, unless the host is this machine. Other parameters are sent as headers. The context bounds only
// the call itself. Of the options, Spark's settings go to the server, and those that extend the engine are refused.
func Connect(ctx context.Context, url string, options ...frame.Option) (*frame.Session, error) {
	connect := engine.NewOption(func(local *engine.Session) error {
		if option := localOption(local.Runtime); option != "" {
			return translate.Refusal("The option frame." + option)
		}
		server, err := client.Dial(ctx, url)
		if err != nil {
			return err
		}
		b := newBackend(local, server)
		if err := b.sendSettings(ctx); err != nil {
			return errors.Join(err, b.Close())
		}
		local.Backend = b
		return nil
	})
	mark := engine.NewOption(func(local *engine.Session) error {
		local.IsRemote = true
		return nil
	})
	return frame.NewSession(slices.Concat([]frame.Option{frame.Option(mark)}, options, []frame.Option{frame.Option(connect)})...)
}

// localOption names an option that only this process could honour, if one was given.
func localOption(e *engine.Runtime) string {
	switch {
	case e.IsConfined():
		return "AllowRead or frame.AllowWrite"
	case e.Parser != nil:
		return "Parser"
	case len(e.UnresolvedRules) > 0:
		return "ResolutionRule"
	case len(e.ResolvedRules) > 0:
		return "AnalyzerRule"
	case len(e.OptimizerRules) > 0:
		return "OptimizerRule"
	case len(e.Strategies) > 0:
		return "PlannerStrategy"
	case e.Trace != nil:
		return "TraceRules"
	}
	return ""
}
