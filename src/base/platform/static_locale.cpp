// The single executable may run where there is no UTF-8 locale to load. libarchive would then drop
// every name that is not ASCII. So its link sends libarchive's question for the character set here.

#ifdef TICKTAPE_STATIC

#include <langinfo.h>

extern "C" {

const char* __real_nl_langinfo(nl_item item);

const char* __wrap_nl_langinfo(nl_item item) {
    return item == CODESET ? "UTF-8" : __real_nl_langinfo(item);
}
}

#endif
