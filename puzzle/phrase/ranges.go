package phrase

import "strconv"

// Ranges writes rising numbers with each unbroken run as one item: 10, 20, 21, 22 give "10" and "20-22".
func Ranges(numbers []int) (items []string) {
	for first := 0; first < len(numbers); {
		last := first
		for last+1 < len(numbers) && numbers[last+1] == numbers[last]+1 {
			last++
		}
		item := strconv.Itoa(numbers[first])
		if last > first {
			item += "-" + strconv.Itoa(numbers[last])
		}
		items, first = append(items, item), last+1
	}
	return items
}
