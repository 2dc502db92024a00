// A library to load and unload. Its variants are alike but for the name of the hidden function.

extern "C" {

[[gnu::noinline]] static void HIDDEN(void (*leaf)(void*), void* argument) {
  leaf(argument);
  asm volatile("");
}

[[gnu::visibility("default")]] void Exported(void (*leaf)(void*), void* argument) {
  HIDDEN(leaf, argument);
  asm volatile("");
}

[[gnu::visibility("default"), gnu::alias("Exported")]] void AliasOfExported(void (*)(void*), void*);
}
