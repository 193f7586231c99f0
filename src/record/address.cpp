#include "shale/kernel.hpp"

namespace shale {
namespace {

/// A copy of the buffer, the words and the bytes.
UVec3 parts_of(const Address& a, CallSite site = detail::latest_site) {
  return UVec3(detail::construct(UVec3::shale_type, detail::argument(a.shale_address, site)));
}

Int byte_of(const Address& a) {
  const UVec3 parts = parts_of(a);
  return Int(parts.y() * 4 + parts.z());
}

void move_by(Address& a, const detail::Argument& bytes, bool backwards) {
  const UInt count(detail::construct(UInt::shale_type, bytes));
  const UInt old = parts_of(a).z();
  const UInt moved = backwards ? old - count : old + count;
  detail::store_lanes(a.shale_address, {2, 1}, moved.shale_handle, bytes.site);
}

}  // namespace

Address::Address(CallSite site) : shale_address(UVec3(site).shale_handle) {}
Address::Address(const Address& other, CallSite site)
    : shale_address(parts_of(other, site).shale_handle) {}
Address::Address(const UVec2& pointer, CallSite site)
    : shale_address(UVec3(pointer, 0, site).shale_handle) {}

Address& Address::operator=(const Address& other) & {
  detail::store_temporary(shale_address, parts_of(other).shale_handle);
  return *this;
}
Address& Address::operator+=(Bytes n) & {
  move_by(*this, n, false);
  return *this;
}
Address& Address::operator-=(Bytes n) & {
  move_by(*this, n, true);
  return *this;
}

Address operator+(Address a, Address::Bytes n) { return a += n; }
Address operator+(Address::Bytes n, Address a) { return a += n; }
Address operator-(Address a, Address::Bytes n) { return a -= n; }
Int operator-(const Address& a, const Address& b) { return byte_of(a) - byte_of(b); }

Boolean operator==(const Address& a, const Address& b) {
  return parts_of(a).x() == parts_of(b).x() && byte_of(a) == byte_of(b);
}
Boolean operator!=(const Address& a, const Address& b) { return !(a == b); }
Boolean operator<(const Address& a, const Address& b) { return byte_of(a) < byte_of(b); }
Boolean operator<=(const Address& a, const Address& b) { return byte_of(a) <= byte_of(b); }
Boolean operator>(const Address& a, const Address& b) { return b < a; }
Boolean operator>=(const Address& a, const Address& b) { return b <= a; }

}  // namespace shale
