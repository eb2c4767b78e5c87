package store

import (
	"encoding/binary"
	"runtime/debug"

	bolt "go.etcd.io/bbolt"
)

// walk visits every page's sealed value in order, checking each, and at the end that none is missing.
func walk(tx *bolt.Tx, visit func(address, []byte) error) error {
	state, err := readState(tx)
	if err != nil {
		return err
	}
	var digest uint64
	err = eachBucket(tx.Bucket(kbsBucket), func(kb string, tables *bolt.Bucket) error {
		return eachBucket(tables, func(table string, pages *bolt.Bucket) error {
			return pages.ForEach(func(key, value []byte) error {
				if len(key) != 4 {
					return damaged("table %q of knowledge base %q has a stray key", table, kb)
				}
				at := address{kb, table, binary.BigEndian.Uint32(key)}
				if _, err := at.unseal(value); err != nil {
					return err
				}
				digest += share(value)
				return visit(at, value)
			})
		})
	})
	if err == nil && digest != state.digest {
		return damaged("some page is missing or out of date")
	}
	return err
}

func eachBucket(parent *bolt.Bucket, visit func(name string, child *bolt.Bucket) error) error {
	if parent == nil {
		return nil
	}
	return parent.ForEachBucket(func(name []byte) error {
		child := parent.Bucket(name)
		if child == nil {
			return damaged("bucket %q is out of order", name)
		}
		return visit(string(name), child)
	})
}

// guarded turns into an error the panic or memory fault with which bbolt meets a damaged page header.
func guarded(read func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = damaged("%v", cause)
		}
	}()
	return read()
}
