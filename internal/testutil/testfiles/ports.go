package testfiles

import (
	"errors"
	"net"
	"testing"
)

// FreeAddresses returns n different addresses of 127.0.0.1 on which nothing listens.
func FreeAddresses(t testing.TB, n int) []string {
	t.Helper()
	addresses := make([]string, n)
	for i := range addresses {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = listener.Close() }()
		if err := reserve(listener); err != nil {
			t.Fatal(err)
		}
		addresses[i] = listener.Addr().String()
	}
	return addresses
}

// reserve leaves a connection to a port in TIME_WAIT. For a minute Linux then gives the port only to a server that asks
// for it by number, and so no other test can get it while this one's server starts.
func reserve(listener net.Listener) error {
	client, err := net.Dial("tcp", listener.Addr().String())
	if err != nil {
		return err
	}
	server, err := listener.Accept()
	if err == nil {
		err = server.Close() // the side that closes first is the one that waits
	}
	return errors.Join(err, client.Close())
}
