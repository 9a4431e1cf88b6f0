/* Arrays of items in a state. Unused places are zero, so equal contents are equal words. */

static inline void insert_item(global Word *items, Word count, Word place, Word item) {
    for (size_t i = count; i > place; i--)
        items[i] = items[i - 1];
    items[place] = item;
}

static inline void delete_item(global Word *items, Word count, Word place) {
    for (size_t i = place; i + 1 < count; i++)
        items[i] = items[i + 1];
    items[count - 1] = 0;
}
