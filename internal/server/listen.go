package server

import (
	"cmp"
	"context"
	"io"
	"log"
	"net"
	"net/http"
	"strconv"
	"syscall"
	"time"

	"github.com/sqlparity/sqlparity"
	"github.com/sqlparity/sqlparity/internal/fault"
)

// Server answers requests on one address.
type Server struct {
	// Databases names those that are served, and Warnings those that cannot be.
	Databases, Warnings []string

	options   Options
	workspace *sqlparity.Workspace
	listener  net.Listener
	// loopback is set when only this machine can connect.
	loopback      bool
	gate, lookUps *gate
	shelf         *shelf
}

// Listen checks what is to be served, and binds the address, unless it would be open to others with no token.
func Listen(ctx context.Context, options Options) (*Server, error) {
	if err := options.Limits.validate(); err != nil {
		return nil, err
	}
	address, err := net.ResolveTCPAddr("tcp", options.Addr)
	if err != nil {
		return nil, fault.New(fault.Usage, "--addr is not an address and a port; write it like 127.0.0.1:8000")
	}
	s := &Server{options: options, loopback: address.IP.IsLoopback(), gate: newGate(options.Limits), lookUps: newGate(lookUpLimits), shelf: &shelf{shelfLimits: defaultShelfLimits}}
	s.options.Workspace.Config = cmp.Or(options.Workspace.Config, &sqlparity.Config{})
	if !s.loopback && options.Token == "" {
		return nil, fault.New(fault.TokenMissing,
			"an address other than loopback needs a bearer token; put one in the environment variable SQLPARITY_TOKEN, or name another with --token-env")
	}
	if host, _, _ := net.SplitHostPort(options.Addr); host != "" {
		s.options.Hosts = append([]string{host}, options.Hosts...)
	}
	options.Workspace.Namer = parameterOrFlag
	if s.workspace, err = sqlparity.Open(options.Workspace); err != nil {
		return nil, err
	}
	if s.Databases, s.Warnings, err = s.workspace.Check(ctx); err != nil {
		return nil, cmp.Or(s.workspace.Close(), err)
	}
	if s.listener, err = net.ListenTCP("tcp", address); err != nil {
		defer s.workspace.Close()
		cause := "it is not an address of this machine, or permission was denied"
		if fault.IsErrno(err, syscall.EADDRINUSE) {
			cause = "another program is using it"
		}
		return nil, fault.New(fault.ListenFailed, "cannot listen on port %d: %s; choose another with --addr", address.Port, cause)
	}
	return s, nil
}

// URL is where a client on this machine finds the server.
func (s *Server) URL() string {
	address := s.listener.Addr().(*net.TCPAddr)
	if address.IP.IsUnspecified() {
		return "http://127.0.0.1:" + strconv.Itoa(address.Port)
	}
	return "http://" + address.String()
}

// Serve answers until ctx ends, and then finishes the requests that it has accepted.
func (s *Server) Serve(ctx context.Context) error {
	defer s.workspace.Close()
	defer s.shelf.clear()
	limits := s.options.Limits
	server := &http.Server{
		Handler: s.routes(),
		// Beyond this, net/http answers 431 itself, in plain text.
		MaxHeaderBytes: 4 * mostRequestBytes,
		// An upload sets its own deadline, and no other request has a body.
		ReadHeaderTimeout: 10 * time.Second,
		WriteTimeout:      limits.Wait + 2*limits.Timeout + time.Minute,
		IdleTimeout:       time.Minute,
		// Its messages hold the addresses of clients.
		ErrorLog: log.New(io.Discard, "", 0),
	}
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		// The error is either the shutdown below or one that names the address.
		_ = server.Serve(s.listener)
	}()
	select {
	case <-ended:
		return fault.New(fault.ListenFailed, "the system stopped passing on connections; start the server again")
	case <-ctx.Done():
		// The timeouts above bound the wait.
		return server.Shutdown(context.WithoutCancel(ctx))
	}
}
