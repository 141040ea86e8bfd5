package main

import (
	"crypto/tls"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/glintdf/glint/cmd/glint/internal/thriftserver"
	"github.com/glintdf/glint/frame/engine"
	"github.com/glintdf/glint/frame/engine/script"
	"github.com/glintdf/glint/internal/endpoint"
	"github.com/glintdf/glint/monitor/webui"
	"github.com/glintdf/glint/sqlerr"
)

type serveFlags struct {
	session                    sessionFlags
	listen, monitor            string
	readable, writable         []string
	noAuth                     bool
	certificate, key           string
	idleTimeout, resultTimeout time.Duration
}

func newServeCommand() *cobra.Command {
	var f serveFlags
	command := &cobra.Command{
		Use:   "serve",
		Short: "Serve SQL to beeline, JDBC and PyHive, with a monitoring page",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return f.run(command) },
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.listen, "listen", thriftserver.DefaultAddress, "serve SQL at `ADDRESS`")
	flags.StringVar(&f.monitor, "monitor", webui.DefaultAddress, "serve the monitoring page at `ADDRESS`, or not if it is off")
	flags.StringVar(&f.session.warehouse, "warehouse", "", "keep tables in `DIR`")
	flags.StringArrayVar(&f.writable, "allow", nil, "let clients read and write files in `DIR`")
	flags.StringArrayVar(&f.readable, "allow-read", nil, "let clients read files in `DIR`")
	flags.StringArrayVar(&f.session.settings, "conf", nil, "change a setting: `KEY=VALUE`")
	flags.BoolVar(&f.noAuth, "no-auth", false, "ask for no password; only on loopback")
	flags.StringVar(&f.certificate, "tls-cert", "", "use TLS, with the PEM certificate in `FILE`")
	flags.StringVar(&f.key, "tls-key", "", "read the certificate's key from `FILE`")
	flags.DurationVar(&f.idleTimeout, "idle-timeout", time.Hour, "close a connection that is idle this long")
	flags.DurationVar(&f.resultTimeout, "result-timeout", 10*time.Minute, "end a query whose rows are not fetched for this long")
	command.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	return command
}

func (f *serveFlags) run(command *cobra.Command) (err error) {
	if f.idleTimeout <= 0 || f.resultTimeout <= 0 {
		return sqlerr.New(sqlerr.InvalidParameter, "A time-out must be positive.")
	}
	ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	e := engine.New()
	defer e.Close()
	if err := f.session.prepare(ctx, &script.Runner{Session: e}); err != nil {
		return err
	}
	if err := e.Confine(engine.AllowedFolders{ReadOnly: f.readable, Writable: f.writable}); err != nil {
		return err
	}
	security, shown := passwordSecurity()
	if f.noAuth {
		security, shown = endpoint.Security{NoAuth: true}, "none"
	}
	urlOptions := ""
	if f.certificate != "" {
		pair, err := tls.LoadX509KeyPair(f.certificate, f.key)
		if err != nil {
			return sqlerr.New(sqlerr.InvalidParameter, "Cannot use the certificate: %w.", err)
		}
		security.TLS, urlOptions = &tls.Config{Certificates: []tls.Certificate{pair}}, ";ssl=true"
	}
	listener, err := security.Listen(f.listen)
	if err != nil {
		return err
	}
	defer listener.Close()
	stderr := command.ErrOrStderr()
	if f.monitor != "off" {
		page, err := webui.Start(f.monitor, security)
		if err != nil {
			return fmt.Errorf("%w\nMove the monitoring page with --monitor ADDRESS, or pass --monitor off", err)
		}
		defer page.Close()
		page.Watch(e)
		fmt.Fprintln(stderr, "Monitor: ", page.URL())
	}
	fmt.Fprintf(stderr, "Password: %s\nJDBC URL: jdbc:hive2://%s/default%s\n", shown, listener.Addr(), urlOptions)
	server := &thriftserver.Server{
		Session: e, Security: security, IdleTimeout: f.idleTimeout, ResultTimeout: f.resultTimeout,
		Log: slog.New(slog.NewTextHandler(stderr, nil)),
	}
	server.Serve(ctx, listener)
	return nil
}

// passwordSecurity also returns what to print: the password, unless the operator knows it.
func passwordSecurity() (_ endpoint.Security, shown string) {
	password, generated := endpoint.Password()
	if generated {
		return endpoint.Security{Password: password}, password
	}
	return endpoint.Security{Password: password}, "as in " + endpoint.PasswordVariable
}

// startPage serves the monitoring page of "glint sql".
func startPage(stderr io.Writer, address string, e *engine.Session) (*webui.Page, error) {
	security, shown := passwordSecurity()
	page, err := webui.Start(address, security)
	if err == nil {
		page.Watch(e)
		fmt.Fprintf(stderr, "Monitor:  %s\nPassword: %s\n", page.URL(), shown)
	}
	return page, err
}
