package harness

const examples = `Q: A tray holds 14 buns. After 5 are eaten, how many buns are left?
A: 14 - 5 = 9. The answer is 9.
Q: Each van has 6 seats. How many seats are in 3 vans?
A: 6 * 3 = 18. The answer is 18.
Q: Lou read 13 pages today and 8 pages yesterday. How many pages is that?
A: 13 + 8 = 21. The answer is 21.
Q: 35 nails are shared among 5 builders. How many nails does each get?
A: 35 / 5 = 7. The answer is 7.
`

// FourShot returns the quickstart's prompt for a question.
func FourShot(question string) string { return examples + "Q: " + question + "\nA:" }
