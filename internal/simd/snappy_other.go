//go:build !amd64 || purego

package simd

import "github.com/klauspost/compress/s2"

func decodeSnappy(dst, src []byte, _ int) error {
	_, err := s2.Decode(dst, src)
	return err
}
