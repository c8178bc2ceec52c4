package dataset

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"path"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2/roaring64"
)

// vector says where the numbers of a file's deleted rows are.
type vector struct {
	StorageType    string `json:"storageType"`
	PathOrInlineDV string `json:"pathOrInlineDv"`
	Offset         uint32 `json:"offset"`
	SizeInBytes    uint32 `json:"sizeInBytes"`
	Cardinality    uint64 `json:"cardinality"`
}

// id tells the deletion vectors of one file apart.
func (v *vector) id() string {
	if v == nil {
		return ""
	}
	return fmt.Sprint(v.StorageType, v.PathOrInlineDV, "@", v.Offset)
}

// vectorReader keeps the files that it has read, since one holds the vectors of many.
type vectorReader struct {
	Place
	files map[string][]byte
}

func (r vectorReader) read(ctx context.Context, v vector, of string) (*roaring64.Bitmap, error) {
	const magic = 1681511377
	data, err := r.bytes(ctx, v)
	if err != nil {
		return nil, err
	}
	deleted := roaring64.New()
	// The library would make room for any number of buckets that the bitmap claims.
	ok := len(data) >= 12 && binary.LittleEndian.Uint32(data) == magic && binary.LittleEndian.Uint64(data[4:]) < uint64(len(data))
	if ok {
		_, err = deleted.ReadPortableFrom(bytes.NewReader(data[4:]))
	}
	if !ok || err != nil || deleted.GetCardinality() != v.Cardinality {
		return nil, r.unreadable("the deletion vector of %s is damaged, or in a form that is not supported; restore it", of)
	}
	return deleted, nil
}

// bytes returns nothing for a vector that is damaged.
func (r vectorReader) bytes(ctx context.Context, v vector) (data []byte, err error) {
	const uuidLength = 20
	var at string
	switch prefix := len(v.PathOrInlineDV) - uuidLength; {
	case v.StorageType == "i":
		data = decodeZ85(v.PathOrInlineDV)
		return data[:min(len(data), int(v.SizeInBytes))], nil
	case v.StorageType == "p":
		at = r.resolve(v.PathOrInlineDV)
	case v.StorageType == "u" && prefix >= 0:
		if id := decodeZ85(v.PathOrInlineDV[prefix:]); id != nil {
			at = path.Join(r.Path, v.PathOrInlineDV[:prefix], fmt.Sprintf("deletion_vector_%x-%x-%x-%x-%x.bin", id[:4], id[4:6], id[6:8], id[8:10], id[10:]))
		}
	}
	if at == "" || strings.HasPrefix(at, elsewhere) {
		return nil, nil
	}
	if r.files[at] == nil {
		if r.files[at], err = (Place{Store: r.Store, Path: at, Name: r.nameOf(at)}).read(ctx); err != nil {
			return nil, err
		}
	}
	// The file has its version, and then each vector between its size and its checksum.
	file, start := r.files[at], int(max(v.Offset, 1))+4
	end := start + int(v.SizeInBytes)
	if end+4 > len(file) || file[0] != 1 || binary.BigEndian.Uint32(file[start-4:]) != v.SizeInBytes || binary.BigEndian.Uint32(file[end:]) != crc32.ChecksumIEEE(file[start:end]) {
		return nil, nil
	}
	return file[start:end], nil
}

// decodeZ85 returns nil for text that is not in that form of Base85, which has other letters than Go's.
func decodeZ85(text string) (data []byte) {
	const letters = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#"
	if len(text)%5 != 0 {
		return nil
	}
	for group := range slices.Chunk([]byte(text), 5) {
		var word uint32
		for _, letter := range group {
			digit := strings.IndexByte(letters, letter)
			if digit < 0 {
				return nil
			}
			word = word*85 + uint32(digit)
		}
		data = binary.BigEndian.AppendUint32(data, word)
	}
	return data
}
