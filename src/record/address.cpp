#include "shale/kernel.hpp"

namespace shale {
namespace {

UInt as_unsigned(const detail::Argument& n) { return UInt(detail::construct(UInt::shale_type, n)); }
Int byte_of(const Address& a) { return Int(a.shale_address.y() * 4 + a.shale_address.z()); }

}  // namespace

Address::Address(CallSite site) : shale_address(site) {}
Address::Address(const Address& other, CallSite site) : shale_address(other.shale_address, site) {}
Address::Address(const UVec3& address) : shale_address(address) {}
Address& Address::operator=(const Address& other) & = default;

Address& Address::operator+=(Bytes n) & {
  shale_address.z() += as_unsigned(n);
  return *this;
}
Address& Address::operator-=(Bytes n) & {
  shale_address.z() -= as_unsigned(n);
  return *this;
}

Address operator+(Address a, Address::Bytes n) { return a += n; }
Address operator+(Address::Bytes n, Address a) { return a += n; }
Address operator-(Address a, Address::Bytes n) { return a -= n; }
Int operator-(const Address& a, const Address& b) { return byte_of(a) - byte_of(b); }

Boolean operator==(const Address& a, const Address& b) {
  return a.shale_address.x() == b.shale_address.x() && byte_of(a) == byte_of(b);
}
Boolean operator!=(const Address& a, const Address& b) { return !(a == b); }
Boolean operator<(const Address& a, const Address& b) { return byte_of(a) < byte_of(b); }
Boolean operator<=(const Address& a, const Address& b) { return byte_of(a) <= byte_of(b); }
Boolean operator>(const Address& a, const Address& b) { return b < a; }
Boolean operator>=(const Address& a, const Address& b) { return b <= a; }

}  // namespace shale
