//go:build cgo && unix

package main

import (
	"net"
	"net/url"
	"sync"
	"sync/atomic"
	"time"
)

// link is a network between the client and its servers, made of relays on loopback. The zero value slows nothing.
type link struct {
	roundTrip     time.Duration
	bitsPerSecond int64

	// bytes counts what has passed either way.
	bytes     atomic.Int64
	listeners []net.Listener
	lock      sync.Mutex
	// free is when each direction, which all connections share, has sent all that it was given.
	free [2]time.Time
}

func slowLink() *link { return &link{roundTrip: 20 * time.Millisecond, bitsPerSecond: 50e6} }

// to returns URLs that reach the databases over the link.
func (l *link) to(databases ...string) (urls []string, err error) {
	for _, database := range databases {
		u, err := url.Parse(database)
		if err != nil {
			return nil, err
		}
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		go l.relay(listener, u.Host)
		u.Host = listener.Addr().String()
		l.listeners, urls = append(l.listeners, listener), append(urls, u.String())
	}
	return urls, nil
}

func (l *link) close() {
	for _, listener := range l.listeners {
		_ = listener.Close()
	}
}

func (l *link) relay(listener net.Listener, server string) {
	for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
		upstream, err := net.Dial("tcp", server)
		if err != nil {
			_ = client.Close()
			continue
		}
		go l.carry(0, client, upstream)
		go l.carry(1, upstream, client)
	}
}

func (l *link) carry(direction int, from, to net.Conn) {
	type packet struct {
		data []byte
		due  time.Time
	}
	inFlight := make(chan packet, 64)
	go func() {
		defer close(inFlight)
		buffer := make([]byte, 16<<10)
		for n, err := from.Read(buffer); err == nil; n, err = from.Read(buffer) {
			inFlight <- packet{append([]byte(nil), buffer[:n]...), l.arrival(direction, n)}
		}
	}()
	for p := range inFlight {
		time.Sleep(time.Until(p.due))
		if _, err := to.Write(p.data); err != nil {
			_ = from.Close()
		}
	}
	_ = to.Close()
}

// arrival is when so many bytes, sent now, reach the other end.
func (l *link) arrival(direction, bytes int) time.Time {
	l.bytes.Add(int64(bytes))
	l.lock.Lock()
	defer l.lock.Unlock()
	free := &l.free[direction]
	if now := time.Now(); free.Before(now) {
		*free = now
	}
	if l.bitsPerSecond > 0 {
		*free = free.Add(8 * time.Duration(bytes) * time.Second / time.Duration(l.bitsPerSecond))
	}
	return free.Add(l.roundTrip / 2)
}
